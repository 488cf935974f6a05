// Each expression becomes a closure, so that all that its syntax decides is decided once.
import { filterNamed } from './filters';
import { attributeReader, getItem, slice } from './members';
import { OPERATORS } from './operators';
import type { Evaluate, Frame, Scope } from './scope';
import type { Argument, Call, Expression, Identifier } from './syntax';
import { testNamed } from './tests';
import { asKey, asString, equals, fail, isTrue, itemsOf, tuple, type Item, type Keywords } from './values';

const CONSTANTS = new Map<string, Item>(
  Object.entries({ true: true, True: true, false: false, False: false, none: null, None: null }),
);
const NO_KEYWORDS: Keywords = new Map();
const NO_ARGUMENTS: [Item[], Keywords] = [[], NO_KEYWORDS];

type Node<Type> = Extract<Expression, { type: Type }>;
type Collect = (frame: Frame, args: Item[], keywords: Map<string, Item>) => unknown;

const constant = (item: Item) => () => item;
const isPositional = (node: Argument): node is Expression => !/^(Keyword|Spread)/.test(node.type);

function compileList(nodes: Expression[], scope: Scope): Evaluate<Item[]> {
  const items = nodes.map((node) => compileExpression(node, scope));
  return (frame) => items.map((item) => item(frame));
}

function compileArgument(node: Argument, scope: Scope): Collect {
  if (node.type === 'KeywordArgumentExpression') {
    const value = compileExpression(node.value, scope);
    return (frame, _, keywords) => keywords.set(node.key.value, value(frame));
  }
  const value = compileExpression(isPositional(node) ? node : node.argument, scope);
  if (isPositional(node)) return (frame, args) => args.push(value(frame));
  if (node.type === 'SpreadExpression') return (frame, args) => args.push(...itemsOf(value(frame)));
  return (frame, _, keywords) => {
    const dict = value(frame);
    for (const key of itemsOf(dict)) keywords.set(asString(key), getItem(dict, key));
  };
}

function compileArguments(nodes: Argument[], scope: Scope): Evaluate<[Item[], Keywords]> {
  if (nodes.length === 0) return () => NO_ARGUMENTS;
  if (nodes.every(isPositional)) {
    const list = compileList(nodes, scope);
    return (frame) => [list(frame), NO_KEYWORDS];
  }
  const collectors = nodes.map((node) => compileArgument(node, scope));
  return (frame) => {
    const args: Item[] = [];
    const keywords = new Map<string, Item>();
    for (const collect of collectors) collect(frame, args, keywords);
    return [args, keywords];
  };
}

function nameOf(node: Expression): string {
  if (node.type === 'MemberExpression' && node.property.type === 'Identifier') return node.property.value;
  return node.type === 'Identifier' ? node.value : 'the value';
}

/** `caller` is the body of a `{% call %}` block. */
export function compileCall(node: Call, scope: Scope, caller?: Evaluate): Evaluate {
  const callee = compileExpression(node.callee, scope);
  const given = compileArguments(node.args, scope);
  return (frame) => {
    const target = callee(frame);
    if (typeof target !== 'function') fail(`'${nameOf(node.callee)}' is not something that can be called`);
    const [args, keywords] = given(frame);
    return target(args, caller ? new Map(keywords).set('caller', caller(frame)) : keywords);
  };
}

export function compileFilter(node: Identifier | Call, operand: Evaluate, scope: Scope): Evaluate {
  const filter = filterNamed(nameOf(node.type === 'Identifier' ? node : node.callee));
  const given = compileArguments(node.type === 'Identifier' ? [] : node.args, scope);
  return (frame) => {
    const item = operand(frame);
    const [args, keywords] = given(frame);
    return filter(item, args, keywords);
  };
}

function compileMember({ object, property, computed }: Node<'MemberExpression'>, scope: Scope): Evaluate {
  const owner = compileExpression(object, scope);
  if (property.type === 'SliceExpression') {
    const compileBound = (bound?: Expression) => (bound ? compileExpression(bound, scope) : constant(undefined));
    const [start, stop, step] = [
      compileBound(property.start),
      compileBound(property.stop),
      compileBound(property.step),
    ];
    return (frame) => slice(owner(frame), start(frame), stop(frame), step(frame));
  }
  if (!computed && property.type === 'Identifier') {
    const read = attributeReader(property.value);
    return (frame) => read(owner(frame));
  }
  const key = compileExpression(property, scope);
  return (frame) => getItem(owner(frame), key(frame));
}

function compileBinary(node: Node<'BinaryExpression'>, scope: Scope): Evaluate {
  const symbol = node.operator.value;
  const left = compileExpression(node.left, scope);
  const right = compileExpression(node.right, scope);
  if (symbol === 'and' || symbol === 'or') {
    const decisive = symbol === 'or';
    return (frame) => {
      const item = left(frame);
      return isTrue(item) === decisive ? item : right(frame);
    };
  }
  // Most of what a chat template does is to compare roles.
  if (symbol === '==') return (frame) => equals(left(frame), right(frame));
  const operator = OPERATORS[symbol]!;
  return (frame) => operator(left(frame), right(frame));
}

function compileChoice(condition: Expression, yes: Expression, no: Expression | undefined, scope: Scope): Evaluate {
  const test = compileExpression(condition, scope);
  const ifTrue = compileExpression(yes, scope);
  const ifFalse = no ? compileExpression(no, scope) : constant(undefined);
  return (frame) => (isTrue(test(frame)) ? ifTrue(frame) : ifFalse(frame));
}

export function compileExpression(node: Expression, scope: Scope): Evaluate {
  switch (node.type) {
    case 'Identifier':
      return CONSTANTS.has(node.value) ? constant(CONSTANTS.get(node.value)) : scope.reader(node.value);
    case 'StringLiteral':
    case 'FloatLiteral':
      return constant(node.value);
    case 'IntegerLiteral':
      return constant(BigInt(node.value));
    case 'ArrayLiteral':
      return compileList(node.value, scope);
    case 'TupleLiteral': {
      const list = compileList(node.value, scope);
      return (frame) => tuple(list(frame));
    }
    case 'ObjectLiteral': {
      const pairs = Array.from(node.value, (pair) => compileList(pair, scope));
      return (frame) => new Map(pairs.map((pair) => pair(frame)).map(([key, item]) => [asKey(key), item]));
    }
    case 'MemberExpression':
      return compileMember(node, scope);
    case 'BinaryExpression':
      return compileBinary(node, scope);
    case 'UnaryExpression': {
      const operand = compileExpression(node.argument, scope);
      if (node.operator.value === 'not') return (frame) => !isTrue(operand(frame));
      return (frame) => OPERATORS[node.operator.value]!(0n, operand(frame));
    }
    case 'CallExpression':
      return compileCall(node, scope);
    case 'FilterExpression':
      return compileFilter(node.filter, compileExpression(node.operand, scope), scope);
    case 'TestExpression': {
      const operand = compileExpression(node.operand, scope);
      const test = testNamed(node.test.value);
      const { negate } = node;
      return (frame) => test(operand(frame)) !== negate;
    }
    case 'SelectExpression':
      return compileChoice(node.test, node.lhs, undefined, scope);
    case 'Ternary':
      return compileChoice(node.condition, node.trueExpr, node.falseExpr, scope);
  }
}
