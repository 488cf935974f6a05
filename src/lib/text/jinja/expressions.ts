import { runFilter, runTest } from './filters';
import { getAttribute, getItem, OPERATORS, slice } from './operators';
import type { Argument, Call, Expression, Identifier } from './syntax';
import { asString, fail, isTrue, itemsOf, tuple, type Item, type Keywords } from './values';

export interface Scope {
  variables: Map<string, Item>;
  parent?: Scope;
}

const CONSTANTS = new Map<string, Item>(
  Object.entries({ true: true, True: true, false: false, False: false, none: null, None: null }),
);
const NO_KEYWORDS: Keywords = new Map();

function lookUp(name: string, scope: Scope): Item {
  for (let at: Scope | undefined = scope; at; at = at.parent) {
    const item = at.variables.get(name);
    if (item !== undefined || at.variables.has(name)) return item;
  }
  return CONSTANTS.get(name);
}

function evaluateArguments(nodes: Argument[], scope: Scope): [Item[], Keywords] {
  const args: Item[] = [];
  const named: [string, Item][] = [];
  for (const node of nodes) {
    switch (node.type) {
      case 'KeywordArgumentExpression':
        named.push([node.key.value, evaluate(node.value, scope)]);
        break;
      case 'SpreadExpression':
        args.push(...itemsOf(evaluate(node.argument, scope)));
        break;
      case 'KeywordSpreadExpression': {
        const dict = evaluate(node.argument, scope);
        for (const key of itemsOf(dict)) named.push([asString(key), getItem(dict, key)]);
        break;
      }
      default:
        args.push(evaluate(node, scope));
    }
  }
  return [args, named.length > 0 ? new Map(named) : NO_KEYWORDS];
}

function nameOf(node: Expression): string {
  if (node.type === 'MemberExpression' && node.property.type === 'Identifier') return node.property.value;
  return node.type === 'Identifier' ? node.value : 'the value';
}

/** `caller` is the body of a `{% call %}` block. */
export function call(node: Call, scope: Scope, caller?: Item): Item {
  const callee = evaluate(node.callee, scope);
  if (typeof callee !== 'function') fail(`'${nameOf(node.callee)}' is not something that can be called`);
  const [args, keywords] = evaluateArguments(node.args, scope);
  return callee(args, caller ? new Map([...keywords, ['caller', caller]]) : keywords);
}

export function applyFilter(filter: Identifier | Call, item: Item, scope: Scope): Item {
  if (filter.type === 'Identifier') return runFilter(filter.value, item, [], NO_KEYWORDS);
  return runFilter(nameOf(filter.callee), item, ...evaluateArguments(filter.args, scope));
}

export function evaluate(node: Expression, scope: Scope): Item {
  switch (node.type) {
    case 'Identifier':
      return lookUp(node.value, scope);
    case 'StringLiteral':
    case 'FloatLiteral':
      return node.value;
    case 'IntegerLiteral':
      return BigInt(node.value);
    case 'ArrayLiteral':
      return node.value.map((child) => evaluate(child, scope));
    case 'TupleLiteral':
      return tuple(node.value.map((child) => evaluate(child, scope)));
    case 'ObjectLiteral':
      return new Map(Array.from(node.value, ([key, child]) => [evaluate(key, scope), evaluate(child, scope)]));
    case 'MemberExpression': {
      const { property } = node;
      const owner = evaluate(node.object, scope);
      if (property.type === 'SliceExpression') {
        const [start, stop, step] = [property.start, property.stop, property.step].map(
          (bound) => bound && evaluate(bound, scope),
        );
        return slice(owner, start, stop, step);
      }
      if (!node.computed && property.type === 'Identifier') return getAttribute(owner, property.value);
      return getItem(owner, evaluate(property, scope));
    }
    case 'BinaryExpression': {
      const symbol = node.operator.value;
      const left = evaluate(node.left, scope);
      if (symbol === 'and' || symbol === 'or')
        return isTrue(left) === (symbol === 'or') ? left : evaluate(node.right, scope);
      return OPERATORS[symbol]!(left, evaluate(node.right, scope));
    }
    case 'UnaryExpression': {
      const item = evaluate(node.argument, scope);
      return node.operator.value === 'not' ? !isTrue(item) : OPERATORS[node.operator.value]!(0n, item);
    }
    case 'CallExpression':
      return call(node, scope);
    case 'FilterExpression':
      return applyFilter(node.filter, evaluate(node.operand, scope), scope);
    case 'TestExpression':
      return runTest(node.test.value, evaluate(node.operand, scope)) !== node.negate;
    case 'SelectExpression':
      return isTrue(evaluate(node.test, scope)) ? evaluate(node.lhs, scope) : undefined;
    case 'Ternary':
      return evaluate(isTrue(evaluate(node.condition, scope)) ? node.trueExpr : node.falseExpr, scope);
  }
}
