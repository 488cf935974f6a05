import type { ValueMap } from '../value';
import type { Field } from '../text/chat/checks';
import { valueTexts } from '../text/conversation';
import { promptText, requiredCell, sharedPromptLength } from '../text/rows/standard';
import type { TextPlan, TurnsPlan } from '../text/text-plan';
import type { TokenizerInfo } from '../tokenizer/types';
import { chatTexts } from './chat-text';
import { FLAG } from './flags';
import { blankFlag, reprNotes, storedNotes, type Notes } from './text-checks';

/** A row's cells by column, or why it could not be read. */
export type RowCells = ValueMap | { fault: string };

/** A document before it is encoded. */
export interface DocumentText {
  /** What the row holds: a field for each cell or message. */
  fields: Field[];
  /** Encoded one by one. */
  texts: string[];
  /** What precedes the completion, as it would be sent alone. */
  prompt?: string;
  /** The starts and ends of the assistant's turns in the one text; `tagged` if the template itself marked them. */
  turns?: { spans: number[]; tagged: boolean };
  flags: number;
  notes?: Notes;
}

function columnsText(cells: ValueMap, columns: string[], separator: string | undefined): DocumentText {
  const present = columns.filter((column) => (cells.get(column) ?? null) !== null);
  if (present.length === 0) requiredCell(cells, columns[0]!);
  const fields = present.flatMap((label) => valueTexts(cells.get(label)!).map((text) => ({ label, text })));
  const texts = fields.map((field) => field.text);
  const flags = (present.length < columns.length ? FLAG.nullCell : 0) | blankFlag(texts.join(''));
  return {
    fields,
    texts: separator === undefined ? texts : [texts.join(separator)],
    flags,
    notes: reprNotes(texts[0] ?? ''),
  };
}

function plainTexts(cells: ValueMap, plan: Exclude<TurnsPlan, { format: 'conversation' }>): DocumentText[] {
  const asked =
    plan.prompt === undefined ? [] : [{ label: plan.prompt, text: promptText(cells, plan.prompt, plan.input) }];
  const labels = plan.format === 'preference' ? [plan.chosen, plan.rejected] : [plan.completion];
  const answers = labels.map((label) => ({ label, text: valueTexts(requiredCell(cells, label)).join('') }));
  const [first, last] = [answers[0]!.text, answers.at(-1)!.text];
  const prompt = asked[0]?.text ?? (plan.trl ? first.slice(0, sharedPromptLength(first, last)) : undefined);
  return answers.map((answer) => {
    const text = (asked[0]?.text ?? '') + answer.text;
    const notes = { ...storedNotes(plan, cells, text), ...reprNotes(answer.text) };
    return { fields: [...asked, answer], texts: [text], prompt, flags: blankFlag(answer.text), notes };
  });
}

/** Turns cells into each of their documents. It throws a `RowError`, or whatever the template throws. */
export function rowTextReader(plan: TextPlan, info: TokenizerInfo): (cells: ValueMap) => DocumentText[] {
  if (plan.format === 'columns') return (cells) => [columnsText(cells, plan.columns, plan.separator)];
  if (plan.chat) return chatTexts(plan, info);
  if (plan.format === 'conversation') return (cells) => [columnsText(cells, [plan.column], '\n')];
  return (cells) => plainTexts(cells, plan);
}
