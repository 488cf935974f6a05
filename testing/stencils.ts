// Counts chats through their stencils, beside rendering each one.
import fc from 'fast-check';
import { StencilledChats } from '../src/lib/sequences/count-chats';
import { rowEncoder } from '../src/lib/sequences/documents';
import { cellsReader } from '../src/lib/sequences/read-cells';
import type { ChatOptions } from '../src/lib/text/text-plan';
import type { Tokenizer } from '../src/lib/tokenizer/types';
import { tableOfRows } from './sequences';

const ROLES = [
  ['user', 'assistant'],
  ['system', 'user', 'assistant'],
  ['user', 'assistant', 'user', 'assistant'],
  ['user', 'assistant', 'user'],
  ['user', 'user', 'assistant'],
  ['user', 'assistant', 'tool', 'assistant'],
  ['system', 'assistant', 'user', 'assistant'],
  ['human', 'gpt'],
];
/** What templates look for or take off, and what has a finding. */
const ODD_PARTS = [
  ...Array.from(' \n\t\r\x1c\x85\xa0\u2003\u3000\ufeff\ue000<>[/"\\:é。😀'),
  ...'<think> </think> <s> </s> <|im_end|> <tool_response> </tool_response> /no_think assistant'.split(' '),
  '\n\n',
  '\r\n',
];
const part = fc.oneof(fc.constantFrom('a', 'b', 'a b', 'Word.'), fc.constantFrom(...ODD_PARTS));
const content = fc.oneof(
  { arbitrary: fc.constantFrom('Hi', 'So be it.', ' b', '\nb\n'), weight: 2 },
  fc.array(part, { maxLength: 4 }).map((parts) => parts.join('')),
);
const chat = fc
  .constantFrom(...ROLES)
  .chain((roles) => fc.tuple(...roles.map((role) => fc.record({ role: fc.constant(role), content }))));

/** Always the same chats, of which most have an odd content. */
export const oddChats = (count: number) => fc.sample(chat, { seed: 21, numRuns: count });

export async function batchOfChats(chats: unknown[]) {
  const table = await tableOfRows(chats.map((messages) => ({ messages })));
  return table.take(Array.from(chats.keys()));
}

/** The rows that went through a stencil, with what each way makes of them. */
export function bothWays(tokenizer: Tokenizer, options: ChatOptions, rows: Awaited<ReturnType<typeof batchOfChats>>) {
  const plan = { format: 'conversation', column: 'messages', listed: ['messages'], chat: options } as const;
  const [chats, encodeRow] = [StencilledChats.of(tokenizer, plan), rowEncoder(tokenizer, plan)];
  const [messages, readCells] = [chats.messagesIn(rows.batch), cellsReader(rows, ['messages'])];
  const compared = (row, { ids, flags, turns, answer, notes }) => ({
    row,
    ids: ids.join(),
    flags,
    turns,
    answer,
    notes,
  });
  const [stencilled, rendered] = [[], []];
  for (let row = 0; row < rows.batch.numRows; row++) {
    const document = chats.encode(messages, row, readCells);
    if (!document) continue;
    stencilled.push(compared(row, document));
    rendered.push(compared(row, encodeRow(readCells(row))[0]));
  }
  return { stencilled, rendered };
}
