import { parse, tokenize } from '@huggingface/jinja';
import { type Part, splitTags } from './tags';
import { TemplateError } from './values';

// The syntax tree of `@huggingface/jinja`, whose own node types are neither exported nor a tagged union.

export interface Identifier {
  type: 'Identifier';
  value: string;
}

export interface Call {
  type: 'CallExpression';
  callee: Expression;
  args: Argument[];
}

interface Keyword {
  type: 'KeywordArgumentExpression';
  key: Identifier;
  value: Expression;
}

export interface Slice {
  type: 'SliceExpression';
  start?: Expression;
  stop?: Expression;
  step?: Expression;
}

export type Argument =
  | Expression
  | Keyword
  | { type: 'SpreadExpression' | 'KeywordSpreadExpression'; argument: Expression };
export type Parameter = Identifier | Keyword;

export type Expression =
  | Identifier
  | Call
  | { type: 'StringLiteral'; value: string }
  | { type: 'IntegerLiteral' | 'FloatLiteral'; value: number }
  | { type: 'ArrayLiteral' | 'TupleLiteral'; value: Expression[] }
  | { type: 'ObjectLiteral'; value: Map<Expression, Expression> }
  | { type: 'MemberExpression'; object: Expression; property: Expression | Slice; computed: boolean }
  | { type: 'BinaryExpression'; operator: { value: string }; left: Expression; right: Expression }
  | { type: 'UnaryExpression'; operator: { value: string }; argument: Expression }
  | { type: 'FilterExpression'; operand: Expression; filter: Identifier | Call }
  | { type: 'TestExpression'; operand: Expression; negate: boolean; test: Identifier }
  | { type: 'SelectExpression'; lhs: Expression; test: Expression }
  | { type: 'Ternary'; condition: Expression; trueExpr: Expression; falseExpr: Expression };

export type Statement =
  | Expression
  | { type: 'Break' | 'Continue' }
  | { type: 'Comment'; value: string }
  | { type: 'If'; test: Expression; body: Statement[]; alternate: Statement[] }
  | { type: 'For'; loopvar: Expression; iterable: Expression; body: Statement[]; defaultBlock: Statement[] }
  | { type: 'Set'; assignee: Expression; value: Expression | null; body: Statement[] }
  | { type: 'Macro'; name: Identifier; args: Parameter[]; body: Statement[] }
  | { type: 'CallStatement'; call: Call; callerArgs: Parameter[] | null; body: Statement[] }
  | { type: 'FilterStatement'; filter: Identifier | Call; body: Statement[] };

/** The parser drops `{% generation %}` tags, so they reach it as a filter block of this name. */
export const GENERATION_FILTER = 'generation';
const GENERATION_TAGS = new Map([
  ['generation', `filter ${GENERATION_FILTER}`],
  ['endgeneration', 'endfilter'],
]);

export const hasGenerationTags = (template: string): boolean =>
  Array.from(splitTags(template)).some(
    ({ kind, source }) => kind === 'statement' && GENERATION_TAGS.has(source.trim()),
  );

/** The parser has no tests with an argument, so `x is not sameas y` reaches it as `x | is('sameas', true, y)`. */
export const TEST_FILTER = 'is';
const KEYWORDS = new Set(['and', 'or', 'not', 'if', 'else', 'in', 'is']);

type Token = ReturnType<typeof tokenize>[number];

function withTestsAsFilters(tokens: Token[]): Token[] {
  const isWord = (at: number, word: string) => tokens[at]?.type === 'Identifier' && tokens[at].value === word;
  const comma: Token = { type: 'Comma', value: ',' };
  for (let at = 0; at < tokens.length; at++) {
    if (!isWord(at, 'is')) continue;
    const negated = isWord(at + 1, 'not');
    const nameAt = at + (negated ? 2 : 1);
    const next = tokens[nameAt + 1];
    const bare = next?.type === 'Identifier' ? !KEYWORDS.has(next.value) : next?.type.endsWith('Literal');
    if (!next || (!bare && next.type !== 'OpenParen')) continue;
    const call: Token[] = [
      { type: 'Pipe', value: '|' },
      { type: 'Identifier', value: TEST_FILTER },
      { type: 'OpenParen', value: '(' },
      { type: 'StringLiteral', value: tokens[nameAt]!.value },
      comma,
      { type: 'Identifier', value: String(negated) },
      comma,
    ];
    if (bare) call.push(next, { type: 'CloseParen', value: ')' });
    tokens.splice(at, nameAt + 2 - at, ...call);
    at += call.length - 1;
  }
  return tokens;
}

/** Each tag is preceded by a comment that holds its line, since the parser's tree has no positions. */
function tokensOf({ kind, source, line }: Part): Token[] {
  if (kind === 'text') return source === '' ? [] : [{ type: 'Text', value: source }];
  const tag = kind === 'expression' ? `{{ ${source} }}` : `{% ${GENERATION_TAGS.get(source.trim()) ?? source} %}`;
  try {
    return [{ type: 'Comment', value: String(line) }, ...tokenize(tag)];
  } catch (error) {
    throw new TemplateError((error as Error).message, line);
  }
}

/** The parser's errors have no positions either: it has failed at the furthest token that it read. */
function furthestRead(tokens: Token[]): number {
  let furthest = 0;
  const watched = new Proxy(tokens, {
    get(target, key) {
      if (typeof key === 'string' && Number(key) > furthest) furthest = Number(key);
      return Reflect.get(target, key) as unknown;
    },
  });
  try {
    parse(watched);
  } catch {
    // As it did unwatched.
  }
  return furthest;
}

/** Throws a `TemplateError`. */
export function parseTemplate(template: string): Statement[] {
  const tokens = withTestsAsFilters(Array.from(splitTags(template)).flatMap(tokensOf));
  try {
    return parse(tokens).body as Statement[];
  } catch (error) {
    const furthest = furthestRead(tokens);
    const line = Number(tokens.slice(0, furthest + 1).findLast(({ type }) => type === 'Comment')?.value ?? 1);
    // It runs off the end of its tokens when a block is left open.
    const ranOut = error instanceof TypeError || furthest >= tokens.length;
    throw new TemplateError(ranOut ? 'a block or a tag is not closed' : (error as Error).message, line);
  }
}
