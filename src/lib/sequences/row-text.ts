import { stringifyJson } from '../json/stringify';
import type { Value, ValueMap } from '../table/value';
import { findAssistantTurns } from '../text/chat/assistant-turns';
import { openChatTemplate, type ChatTemplate } from '../text/chat/chat-template';
import { hasGoodRoleOrder, isRendered, messageFields, type Field } from '../text/chat/checks';
import { fromInspectMessage } from '../text/chat/inspect-messages';
import { readConversation } from '../text/conversation';
import { valueTexts } from '../text/extract';
import type { TextPlan } from '../text/text-plan';
import type { TokenizerInfo } from '../tokenizer/types';
import { FLAG } from './flags';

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
}

/** The reason that a row has no text. */
export class NoTextError extends Error {
  readonly finding: 'nullCell' | 'unreadable';

  constructor(finding: NoTextError['finding'], message: string) {
    super(message);
    this.finding = finding;
  }
}

function cellOf(cells: ValueMap, column: string): NonNullable<Value> {
  const value = cells.get(column) ?? null;
  if (value === null) throw new NoTextError('nullCell', `The column ${column} is null.`);
  return value;
}

const blankFlag = (text: string): number => (/[^\t-\r ]/.test(text) ? 0 : FLAG.emptyText);

function columnsText(cells: ValueMap, columns: string[], separator: string | undefined): DocumentText {
  const present = columns.filter((column) => (cells.get(column) ?? null) !== null);
  if (present.length === 0) cellOf(cells, columns[0]!);
  const fields = present.flatMap((label) => valueTexts(cells.get(label)!).map((text) => ({ label, text })));
  const texts = fields.map((field) => field.text);
  const flags = (present.length < columns.length ? FLAG.nullCell : 0) | blankFlag(texts.join(''));
  return { fields, texts: separator === undefined ? texts : [texts.join(separator)], flags };
}

function plainPair(cells: ValueMap, promptColumn: string | undefined, column: string): DocumentText {
  const labels = promptColumn === undefined ? [column] : [promptColumn, column];
  const fields = labels.map((label) => ({ label, text: valueTexts(cellOf(cells, label)).join('') }));
  const prompt = promptColumn === undefined ? undefined : fields[0]!.text;
  return { fields, texts: [(prompt ?? '') + fields.at(-1)!.text], prompt, flags: blankFlag(fields.at(-1)!.text) };
}

/** Matches the text of any special token. */
function specialTokenPattern({ addedTokens }: TokenizerInfo): RegExp {
  const contents = addedTokens.filter((token) => token.special && token.content).map((token) => token.content);
  const escaped = contents
    .sort((a, b) => b.length - a.length)
    .map((text) => text.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  return new RegExp(escaped.join('|') || '(?!)');
}

function sharedMessages(a: ValueMap[], b: ValueMap[]): number {
  const most = Math.min(a.length, b.length) - 1;
  let count = 0;
  while (count < most && stringifyJson(a[count]!) === stringifyJson(b[count]!)) count++;
  return count;
}

function chatTexts(
  plan: Exclude<TextPlan, { format: 'columns' }>,
  info: TokenizerInfo,
): (cells: ValueMap) => DocumentText[] {
  const options = plan.chat!;
  const templateFor = openChatTemplate(options, info);
  const specialToken = specialTokenPattern(info);
  const bos = info.roles.bos?.content;

  /** `role` is who says a plain string. */
  function messagesOf(cells: ValueMap, column: string, role?: string): ValueMap[] {
    const value = cellOf(cells, column);
    if (role && typeof value === 'string') return [new Map().set('role', role).set('content', value)];
    const messages = readConversation(value);
    if (messages) return options.inspect ? messages.map(fromInspectMessage) : messages;
    const what = Array.isArray(value) && value.length === 0 ? 'has no message' : 'is not a list of messages with roles';
    throw new NoTextError('unreadable', `The column ${column} ${what}.`);
  }

  function render(template: ChatTemplate, messages: ValueMap[], promptCount?: number): DocumentText {
    const { text, generated } = template.render(messages);
    const spans = template.tagged ? generated : findAssistantTurns(template, messages, text, specialToken);
    const fields: Field[] = [];
    let flags = (spans ? 0 : FLAG.maskUnknown) | (hasGoodRoleOrder(messages) ? 0 : FLAG.roleOrder);
    if (!messages.some((message) => message.get('role') === 'assistant')) flags |= FLAG.noAssistant;
    for (const message of messages) {
      const [role, spoken] = [message.get('role'), messageFields(message)];
      if (role !== 'system' && role !== 'tool' && spoken.every((field) => blankFlag(field.text)))
        flags |= FLAG.emptyText;
      fields.push(...spoken);
      for (const { text: content, aside = '' } of spoken) {
        if (!isRendered(content, text)) flags |= FLAG.droppedContent;
        if (specialToken.test(content) || specialToken.test(aside)) flags |= FLAG.specialInContent;
        if (bos && content.startsWith(bos) && text.startsWith(bos)) flags |= FLAG.doubledBos;
      }
    }
    const prompt = promptCount ? template.render(messages.slice(0, promptCount), true).text : undefined;
    return { fields, texts: [text], prompt, turns: spans && { spans, tagged: template.tagged }, flags };
  }

  return (cells) => {
    const optional = (column?: string) => (column === undefined ? null : (cells.get(column) ?? null));
    const template = templateFor(optional(options.tools), optional(options.rowArguments));
    if (plan.format === 'conversation') return [render(template, messagesOf(cells, plan.column))];
    const columns = plan.format === 'completion' ? [plan.completion] : [plan.chosen, plan.rejected];
    const prompt = plan.prompt === undefined ? [] : messagesOf(cells, plan.prompt, 'user');
    const answers = columns.map((column) => messagesOf(cells, column, 'assistant'));
    const promptCount = prompt.length || sharedMessages(answers[0]!, answers[1]!);
    return answers.map((answer) => render(template, [...prompt, ...answer], promptCount));
  };
}

/** Turns cells into each of their documents. It throws a `NoTextError`, or whatever the template throws. */
export function rowTextReader(plan: TextPlan, info: TokenizerInfo): (cells: ValueMap) => DocumentText[] {
  if (plan.format === 'columns') return (cells) => [columnsText(cells, plan.columns, plan.separator)];
  if (plan.format === 'conversation' || plan.chat) return chatTexts(plan, info);
  const columns = plan.format === 'completion' ? [plan.completion] : [plan.chosen, plan.rejected];
  return (cells) => columns.map((column) => plainPair(cells, plan.prompt, column));
}
