import { parse, tokenize } from '@huggingface/jinja';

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
  | { type: 'Comment' | 'Break' | 'Continue' }
  | { type: 'If'; test: Expression; body: Statement[]; alternate: Statement[] }
  | { type: 'For'; loopvar: Expression; iterable: Expression; body: Statement[]; defaultBlock: Statement[] }
  | { type: 'Set'; assignee: Expression; value: Expression | null; body: Statement[] }
  | { type: 'Macro'; name: Identifier; args: Parameter[]; body: Statement[] }
  | { type: 'CallStatement'; call: Call; callerArgs: Parameter[] | null; body: Statement[] }
  | { type: 'FilterStatement'; filter: Identifier | Call; body: Statement[] };

/** The parser drops `{% generation %}` tags, so they reach it as a filter block of this name. */
export const GENERATION_FILTER = 'generation';
const GENERATION_TAG = /(\{%-?\s*)(end)?generation(\s*-?%\})/g;

export const hasGenerationTags = (source: string): boolean => source.search(GENERATION_TAG) >= 0;

export function parseTemplate(source: string): Statement[] {
  const prepared = source
    .replaceAll(/\r\n?/g, '\n')
    .replace(
      GENERATION_TAG,
      (_, open, end, close) => `${open}${end ? 'endfilter' : `filter ${GENERATION_FILTER}`}${close}`,
    );
  return parse(tokenize(prepared, { lstrip_blocks: true, trim_blocks: true })).body as Statement[];
}
