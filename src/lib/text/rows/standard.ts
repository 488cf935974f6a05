import { parseJson } from '../../json/parse';
import { stringifyJson } from '../../json/stringify';
import type { Value, ValueMap } from '../../value';
import { fromInspectMessage } from '../chat/inspect-messages';
import { valueTexts } from '../conversation';
import type { TurnsPlan } from '../text-plan';
import { decoded, isRequest, readMessages, RowError, turn, withToolCalls } from './messages';

/** A row in the form that chat templates and trainers expect, whatever form it is stored in. */
export interface StandardRow {
  /** What precedes the answers. Empty for a whole conversation, which is its own one answer. */
  prompt: ValueMap[];
  /** One, or the chosen and the rejected. Each follows the prompt. */
  answers: ValueMap[][];
  /** The schemas, or null for none. */
  tools: Value[] | null;
  /** A pair's sides were stored with the prompt column's messages at their start. */
  repeatsPrompt?: boolean;
}

export function requiredCell(cells: ValueMap, column: string): NonNullable<Value> {
  const value = cells.get(column) ?? null;
  if (value === null) throw new RowError('nullCell', `The column ${column} is null.`);
  return value;
}

const optionalCell = (cells: ValueMap, column: string | undefined): Value =>
  column === undefined ? null : (cells.get(column) ?? null);

const optionalText = (cells: ValueMap, column: string | undefined): string =>
  valueTexts(optionalCell(cells, column)).join('');

/** Alpaca's `instruction` and `input`, joined by a line break where both say something. */
export function promptText(cells: ValueMap, prompt: string, input: string | undefined): string {
  const parts = [valueTexts(requiredCell(cells, prompt)).join(''), optionalText(cells, input)];
  return parts.filter((part) => part !== '').join('\n');
}

/** Alpaca's earlier exchanges: pairs of strings or messages, perhaps as JSON text. */
function historyOf(cells: ValueMap, column: string | undefined): ValueMap[] {
  const value = decoded(optionalCell(cells, column));
  if (value === null || value === '') return [];
  const isExchange = (item: Value): item is [string, string] =>
    Array.isArray(item) && item.length === 2 && item.every((text) => typeof text === 'string');
  if (Array.isArray(value) && value.every(isExchange))
    return value.flatMap(([asked, answered]) => [turn('user', asked), turn('assistant', answered)]);
  const messages = readMessages(value);
  if (!messages) throw new RowError('unreadable', `The column ${column} is not a list of [prompt, answer] pairs.`);
  return messages.map(withToolCalls);
}

/** As in `trl`, the list and each of its schemas may be JSON text. The column may hold requests. */
function toolsOf(cells: ValueMap, column: string | undefined): Value[] | null {
  const parsed = (value: Value) => (typeof value === 'string' ? parseJson(value.trim() || 'null') : value);
  try {
    const cell = parsed(optionalCell(cells, column));
    const tools = cell instanceof Map && isRequest(cell) ? parsed(cell.get('tools') ?? null) : cell;
    if (tools === null) return null;
    if (Array.isArray(tools)) return tools.length > 0 ? tools.map(parsed) : null;
  } catch {
    // Reported below, with the column's name.
  }
  throw new RowError('unreadable', `The column ${column} is not a JSON list of tools.`);
}

function sharedCount(a: ValueMap[], b: ValueMap[], most: number): number {
  let count = 0;
  while (count < most && stringifyJson(a[count]!) === stringifyJson(b[count]!)) count++;
  return count;
}

/** Where two texts part, as in `trl`: a space before that goes to the answers, and so does the last of equal texts. */
export function sharedPromptLength(chosen: string, rejected: string): number {
  const [a, b] = [Array.from(chosen), Array.from(rejected)];
  const most = Math.min(a.length, b.length);
  let at = 0;
  while (at < most && a[at] === b[at]) at++;
  if (at === most || a[at - 1] === ' ') at--;
  return a.slice(0, Math.max(0, at)).join('').length;
}

/** Turns a row's cells into a conversation or a pair. Throws a `RowError` for a row that does not fit the plan. */
export function standardRow(plan: TurnsPlan, cells: ValueMap): StandardRow {
  /** `role` is who says a cell that holds no messages. */
  function messagesOf(column: string, role?: string): ValueMap[] {
    const value = requiredCell(cells, column);
    // An answer may well be JSON with a `role`, so text is decoded only where the column's other cells are messages.
    const isText = role !== undefined && typeof value === 'string' && !plan.listed?.includes(column);
    const messages = isText ? undefined : readMessages(value);
    if (messages) return messages.map(plan.chat?.inspect ? fromInspectMessage : withToolCalls);
    if (role !== undefined && typeof value !== 'object') return [turn(role, valueTexts(value).join(''))];
    const what = Array.isArray(value) && value.length === 0 ? 'has no message' : 'is not a list of messages with roles';
    throw new RowError('unreadable', `The column ${column} ${what}.`);
  }

  function promptOf(column: string | undefined, input: string | undefined): ValueMap[] {
    if (column === undefined) return [];
    return input === undefined ? messagesOf(column, 'user') : [turn('user', promptText(cells, column, input))];
  }

  function opening(rest: ValueMap[]): ValueMap[] {
    const system = optionalText(cells, plan.system);
    const turns = [...historyOf(cells, plan.history), ...rest];
    return system === '' || turns[0]?.get('role') === 'system' ? turns : [turn('system', system), ...turns];
  }

  const tools = toolsOf(cells, plan.chat?.tools);
  if (plan.format === 'conversation') return { prompt: [], answers: [opening(messagesOf(plan.column))], tools };
  const asked = promptOf(plan.prompt, plan.input);
  if (plan.format !== 'preference')
    return { prompt: opening(asked), answers: [messagesOf(plan.completion, 'assistant')], tools };

  const sides = [plan.chosen, plan.rejected].map((column) => messagesOf(column, 'assistant'));
  const [chosen, rejected] = sides as [ValueMap[], ValueMap[]];
  const shared = chosen.slice(0, sharedCount(chosen, rejected, Math.min(chosen.length, rejected.length) - 1));
  // Sides that start with the prompt again would otherwise have it twice.
  const repeatsPrompt = asked.length <= shared.length && sharedCount(asked, shared, asked.length) === asked.length;
  if (!repeatsPrompt) return { prompt: opening(asked), answers: sides, tools };
  const answers = sides.map((side) => side.slice(shared.length));
  return { prompt: opening(shared), answers, tools, repeatsPrompt: asked.length > 0 };
}
