// Runs a template that `@huggingface/jinja` has parsed. That library's own interpreter has JavaScript's values, so it
// prints `1.0` as `1` and `None` as nothing, ignores the argument of `strip`, and cannot say where generation tags were.
// Each of those changes token ids. This one has Python's values.
import { applyFilter, call, evaluate, type Scope } from './expressions';
import { GLOBALS } from './globals';
import { checkSize } from './operators';
import { GENERATION_FILTER, type Expression, type Parameter, type Statement } from './syntax';
import { fail, isTrue, itemsOf, Namespace, str, tuple, type Callable, type Item } from './values';

/** The loop turns and macro calls of one rendering: thousands of times what a long conversation takes. */
const MAX_TEMPLATE_STEPS = 1_000_000;
/** For steps that are each slow. The clock is read only now and then, since that is slow too. */
const MAX_TEMPLATE_SECONDS = 5;

export class EndlessTemplateError extends Error {}

export interface Rendered {
  text: string;
  /** The start and end of each `{% generation %}` block, in UTF-16 units. */
  generated: number[];
}

interface Run {
  top: Output;
  generated: number[];
  steps: number;
  startMs: number;
}

interface Output {
  text: string;
}

type Jump = 'Break' | 'Continue' | undefined;

const ROOT: Scope = { variables: new Map(GLOBALS) };
const inside = (parent: Scope): Scope => ({ variables: new Map(), parent });

function step(run: Run): void {
  if (run.steps % 64 === 63 && performance.now() - run.startMs > MAX_TEMPLATE_SECONDS * 1000) {
    throw new EndlessTemplateError(`it has not ended after ${MAX_TEMPLATE_SECONDS} seconds`);
  }
  if (++run.steps > MAX_TEMPLATE_STEPS)
    throw new EndlessTemplateError(`it has not ended after ${MAX_TEMPLATE_STEPS} steps`);
}

function assign(target: Expression, item: Item, scope: Scope): void {
  if (target.type === 'Identifier') scope.variables.set(target.value, item);
  else if (target.type === 'TupleLiteral') {
    const items = itemsOf(item);
    if (items.length !== target.value.length) fail(`cannot unpack ${items.length} values into ${target.value.length}`);
    for (const [at, part] of target.value.entries()) assign(part, items[at], scope);
  } else if (target.type === 'MemberExpression' && target.property.type === 'Identifier') {
    const owner = evaluate(target.object, scope);
    if (!(owner instanceof Namespace)) fail('cannot assign attribute on non-namespace object');
    owner.attributes.set(target.property.value, item);
  } else fail('cannot assign to this expression');
}

/** One object serves every turn of a loop, as in Jinja. */
function describeTurn({ attributes }: Namespace, items: Item[], at: number): void {
  attributes
    .set('index0', BigInt(at))
    .set('index', BigInt(at + 1))
    .set('revindex0', BigInt(items.length - at - 1))
    .set('revindex', BigInt(items.length - at))
    .set('first', at === 0)
    .set('last', at === items.length - 1)
    .set('previtem', at > 0 ? items[at - 1] : undefined)
    .set('nextitem', items[at + 1]);
}

function runLoop(node: Extract<Statement, { type: 'For' }>, scope: Scope, output: Output, run: Run): void {
  function scopeOf(item: Item): Scope {
    step(run);
    const inner = inside(scope);
    assign(node.loopvar, item, inner);
    return inner;
  }
  const { iterable } = node;
  const items =
    iterable.type === 'SelectExpression'
      ? itemsOf(evaluate(iterable.lhs, scope)).filter((item) => isTrue(evaluate(iterable.test, scopeOf(item))))
      : itemsOf(evaluate(iterable, scope));
  if (items.length === 0) runBlock(node.defaultBlock, inside(scope), output, run);
  let at = 0;
  const loop = new Namespace(new Map());
  loop.attributes.set('length', BigInt(items.length)).set('cycle', (choices) => choices[at % choices.length]);
  for (; at < items.length; at++) {
    const inner = scopeOf(items[at]);
    describeTurn(loop, items, at);
    inner.variables.set('loop', loop);
    if (runBlock(node.body, inner, output, run) === 'Break') return;
  }
}

function capture(body: Statement[], scope: Scope, run: Run): string {
  const output = { text: '' };
  runBlock(body, scope, output, run);
  return output.text;
}

function makeMacro(parameters: Parameter[], body: Statement[], scope: Scope, run: Run): Callable {
  return (args, keywords) => {
    step(run);
    const inner = inside(scope);
    const rest = new Map<Item, Item>(keywords);
    for (const [at, parameter] of parameters.entries()) {
      const name = parameter.type === 'Identifier' ? parameter.value : parameter.key.value;
      const fallback = () => (parameter.type === 'Identifier' ? undefined : evaluate(parameter.value, inner));
      inner.variables.set(name, at < args.length ? args[at] : rest.delete(name) ? keywords.get(name) : fallback());
    }
    if (rest.delete('caller')) inner.variables.set('caller', keywords.get('caller'));
    inner.variables.set('kwargs', rest).set('varargs', tuple(args.slice(parameters.length)));
    return capture(body, inner, run);
  };
}

function runFilterBlock(
  { filter, body }: Extract<Statement, { type: 'FilterStatement' }>,
  scope: Scope,
  run: Run,
): Item {
  const text = capture(body, inside(scope), run);
  if (filter.type !== 'Identifier' || filter.value !== GENERATION_FILTER) return applyFilter(filter, text, scope);
  run.generated.push(run.top.text.length, run.top.text.length + text.length);
  return text;
}

function write(output: Output, item: Item): void {
  output.text += str(item);
  checkSize(output.text.length);
}

function runBlock(body: Statement[], scope: Scope, output: Output, run: Run): Jump {
  for (const node of body) {
    switch (node.type) {
      case 'Break':
      case 'Continue':
        return node.type;
      case 'If': {
        const jump = runBlock(isTrue(evaluate(node.test, scope)) ? node.body : node.alternate, scope, output, run);
        if (jump) return jump;
        break;
      }
      case 'For':
        runLoop(node, scope, output, run);
        break;
      case 'Set':
        assign(node.assignee, node.value ? evaluate(node.value, scope) : capture(node.body, inside(scope), run), scope);
        break;
      case 'Macro':
        scope.variables.set(node.name.value, makeMacro(node.args, node.body, scope, run));
        break;
      case 'CallStatement':
        write(output, call(node.call, scope, makeMacro(node.callerArgs ?? [], node.body, scope, run)));
        break;
      case 'FilterStatement':
        write(output, runFilterBlock(node, scope, run));
        break;
      default:
        write(output, evaluate(node, scope));
    }
  }
  return undefined;
}

/** `variables` becomes the template's own scope, which it may add to. */
export function renderTemplate(body: Statement[], variables: Map<string, Item>): Rendered {
  const run: Run = { top: { text: '' }, generated: [], steps: 0, startMs: performance.now() };
  try {
    runBlock(body, { variables, parent: ROOT }, run.top, run);
  } catch (error) {
    // Chromium and Safari overflow their stack with a RangeError, and Firefox with an InternalError.
    const overflowed = error instanceof Error && /call stack|recursion/i.test(error.message) && error.name !== 'Error';
    throw overflowed ? new EndlessTemplateError('a macro calls itself without end') : error;
  }
  return { text: run.top.text, generated: run.generated };
}
