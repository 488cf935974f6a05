import { compileCall, compileExpression, compileFilter } from './expressions';
import type { Gapped } from './gaps';
import type { Evaluate, Frame, Scope } from './scope';
import { GENERATION_FILTER, type Expression, type Parameter, type Statement } from './syntax';
import { fail, isTrue, itemsOf, Loop, Namespace, tuple, type Callable, type Item } from './values';

type Jump = 'Break' | 'Continue' | void;
type Run = Evaluate<Jump>;
type Assign = (frame: Frame, item: Item) => void;
type Node<Type> = Extract<Statement, { type: Type }>;

const NO_VARARGS = tuple([]);

export interface Compiling {
  /** Of the tag that is being compiled. */
  line: number;
  /** A macro sees names that are assigned after it, so its body is compiled when all around it has been. */
  macroBodies: (() => void)[];
}

function compileTarget(target: Expression, scope: Scope, isBound: boolean): Assign {
  if (target.type === 'Identifier') {
    const slot = scope.declare(target.value, isBound);
    return (frame, item) => void (frame.slots[slot] = item);
  }
  if (target.type === 'TupleLiteral') {
    const parts = target.value.map((part) => compileTarget(part, scope, isBound));
    return (frame, item) => {
      const items = itemsOf(item);
      if (items.length !== parts.length) fail(`cannot unpack ${items.length} values into ${parts.length}`);
      for (const [at, assign] of parts.entries()) assign(frame, items[at]);
    };
  }
  if (target.type !== 'MemberExpression' || target.property.type !== 'Identifier')
    return () => fail('cannot assign to this expression');
  const [object, name] = [compileExpression(target.object, scope), target.property.value];
  return (frame, item) => {
    const owner = object(frame);
    if (!(owner instanceof Namespace)) fail('cannot assign attribute on non-namespace object');
    owner.attributes.set(name, item);
  };
}

/** A body whose assignments do not outlast it. */
function compileScoped(body: Statement[], scope: Scope, compiling: Compiling): Run {
  const run = compileBlock(body, scope, compiling);
  const clear = scope.clearer();
  return (frame) => {
    clear(frame);
    return run(frame);
  };
}

function compileCaptured(body: Statement[], scope: Scope, compiling: Compiling): Evaluate<string | Gapped> {
  const run = compileScoped(body, scope.block(), compiling);
  return (frame) => frame.output.capture(run, frame);
}

function compileItems({ iterable, loopvar }: Node<'For'>, scope: Scope): Evaluate<Item[]> {
  const all = compileExpression(iterable.type === 'SelectExpression' ? iterable.lhs : iterable, scope);
  if (iterable.type !== 'SelectExpression') return (frame) => itemsOf(all(frame));
  const inner = scope.block();
  const assign = compileTarget(loopvar, inner, true);
  const test = compileExpression(iterable.test, inner);
  return (frame) =>
    itemsOf(all(frame)).filter((item) => {
      frame.output.step();
      assign(frame, item);
      return isTrue(test(frame));
    });
}

function compileLoop(node: Node<'For'>, scope: Scope, compiling: Compiling): Run {
  const listItems = compileItems(node, scope);
  const inner = scope.block();
  const assign = compileTarget(node.loopvar, inner, true);
  const loopSlot = inner.declare('loop', true);
  const body = compileScoped(node.body, inner, compiling);
  const otherwise = compileScoped(node.defaultBlock, scope.block(), compiling);
  return (frame) => {
    const items = listItems(frame);
    if (items.length === 0) return void otherwise(frame);
    const loop = new Loop(items);
    frame.slots[loopSlot] = loop;
    for (; loop.at < items.length; loop.at++) {
      frame.output.step();
      assign(frame, items[loop.at]);
      if (frame.output.turn(items[loop.at], body, frame) === 'Break') return;
    }
  };
}

function compileMacro(parameters: Parameter[], body: Statement[], scope: Scope, compiling: Compiling): Evaluate {
  const inner = scope.macro();
  const names = parameters.map((parameter) => (parameter.type === 'Identifier' ? parameter : parameter.key).value);
  const slots = names.map((name) => inner.declare(name));
  const [caller, kwargs, varargs] = [inner.declare('caller'), inner.declare('kwargs'), inner.declare('varargs')];
  let fallbacks: (Evaluate | undefined)[];
  let run: Run;
  compiling.macroBodies.push(() => {
    fallbacks = parameters.map((one) => (one.type === 'Identifier' ? undefined : compileExpression(one.value, inner)));
    run = compileBlock(body, inner, compiling);
  });
  return (parent): Callable =>
    (args, keywords) => {
      const { output } = parent;
      output.step();
      const frame = inner.newFrame(output, parent);
      const rest = new Map<Item, Item>(keywords);
      for (const [at, name] of names.entries())
        frame.slots[slots[at]!] =
          at < args.length ? args[at] : rest.delete(name) ? keywords.get(name) : fallbacks[at]?.(frame);
      if (rest.delete('caller')) frame.slots[caller] = keywords.get('caller');
      frame.slots[kwargs] = rest;
      frame.slots[varargs] = args.length > names.length ? tuple(args.slice(names.length)) : NO_VARARGS;
      const { line } = output;
      const text = output.capture(run, frame);
      output.line = line;
      return text;
    };
}

function compileFilterBlock({ filter, body }: Node<'FilterStatement'>, scope: Scope, compiling: Compiling): Evaluate {
  const captured = compileCaptured(body, scope, compiling);
  if (filter.type !== 'Identifier' || filter.value !== GENERATION_FILTER) return compileFilter(filter, captured, scope);
  return (frame) => {
    const text = captured(frame);
    frame.output.markGenerated(text);
    return text;
  };
}

function assigning(target: Expression, value: Evaluate, scope: Scope): Run {
  const assign = compileTarget(target, scope, false);
  return (frame) => {
    const item = value(frame);
    frame.output.name(item);
    assign(frame, item);
  };
}

const writing =
  (value: Evaluate): Run =>
  (frame) =>
    frame.output.write(value(frame));

function compileStatement(node: Exclude<Statement, { type: 'Comment' }>, scope: Scope, compiling: Compiling): Run {
  switch (node.type) {
    case 'Break':
    case 'Continue':
      return () => node.type;
    case 'If': {
      const test = compileExpression(node.test, scope);
      const body = compileBlock(node.body, scope, compiling);
      const alternate = compileBlock(node.alternate, scope, compiling);
      return (frame) => (isTrue(test(frame)) ? body(frame) : alternate(frame));
    }
    case 'For':
      return compileLoop(node, scope, compiling);
    case 'Set': {
      const value = node.value ? compileExpression(node.value, scope) : compileCaptured(node.body, scope, compiling);
      return assigning(node.assignee, value, scope);
    }
    case 'Macro':
      return assigning(node.name, compileMacro(node.args, node.body, scope, compiling), scope);
    case 'CallStatement':
      return writing(compileCall(node.call, scope, compileMacro(node.callerArgs ?? [], node.body, scope, compiling)));
    case 'FilterStatement':
      return writing(compileFilterBlock(node, scope, compiling));
    default:
      return writing(compileExpression(node, scope));
  }
}

export function compileBlock(body: Statement[], scope: Scope, compiling: Compiling): Run {
  const lines: number[] = [];
  const runs: Run[] = [];
  for (const node of body) {
    if (node.type === 'Comment') compiling.line = Number(node.value);
    else {
      lines.push(compiling.line);
      runs.push(compileStatement(node, scope, compiling));
    }
  }
  return (frame) => {
    for (let at = 0; at < runs.length; at++) {
      frame.output.line = lines[at]!;
      const jump = runs[at]!(frame);
      if (jump) return jump;
    }
    return undefined;
  };
}
