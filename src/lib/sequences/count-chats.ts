// Chats that are only roles and texts go from Arrow through a stencil to the tokenizer, as bytes. `rowEncoder` gives the
// same, and takes every row that is not usual.
import type { RecordBatch } from 'apache-arrow';
import { decodeUtf8, encodeUtf8, textBytesAt } from '../bytes/text-batch';
import { columnCells, fieldCells, itemCells, textsOf } from '../query/cells';
import { openChatTemplate } from '../text/chat/chat-template';
import { specialTokenPattern } from '../text/chat/checks';
import { cutStencil } from '../text/chat/stencil';
import { standardRow } from '../text/rows/standard';
import { columnsToRead, type TextPlan } from '../text/text-plan';
import type { Tokenizer, TokenizerInfo } from '../tokenizer/types';
import type { ValueMap } from '../value';
import { chatTexts } from './chat-text';
import type { Document } from './documents';
import { FLAG } from './flags';
import type { DocumentText, RowCells } from './row-text';
import { spansByLength } from './spans-by-length';
import { stencilFiller, type Unwanted } from './stencil-filler';
import { tidy } from './token-spans';

/** Each takes a rendering, which is lost on roles that come in no other row. */
const MAX_STENCILS = 256;

interface Kind {
  fill: ReturnType<typeof stencilFiller>;
  /** The first row that was filled in, as it renders. Its findings come from its roles, so the others have them too. */
  model?: DocumentText;
}

/** Undefined for a row that has to be rendered. */
type StencilledRows = (row: number) => Document | undefined;

function unwantedTexts({ addedTokens, roles }: TokenizerInfo): Unwanted {
  const tokens = [...addedTokens, ...(roles.bos ? [{ ...roles.bos, special: true }] : [])];
  const firstBytes = tokens.flatMap(({ special, content }) => (special ? (encodeUtf8(content)[0] ?? []) : []));
  return { pattern: specialTokenPattern(tokens), firstBytes };
}

/** A column of lists of two strings, named as in `messages` or in ShareGPT. */
function bareMessages(batch: RecordBatch, column: string) {
  const cells = columnCells(batch, column);
  if (cells.type.kind !== 'list' || cells.type.item.kind !== 'struct') return undefined;
  const { items, starts } = itemCells(cells);
  const fields = fieldCells(items);
  const [roles, contents] = (fields.has('role') ? ['role', 'content'] : ['from', 'value']).map((key) =>
    fields.get(key),
  );
  if (fields.size !== 2 || roles?.type.kind !== 'string' || contents?.type.kind !== 'string') return undefined;
  const isPresent = (index: number) => roles.valid?.[index] !== 0 && contents.valid?.[index] !== 0;
  return { starts, roles: textsOf(roles), contents: textsOf(contents), isPresent };
}

/** Gives the documents of each batch's usual rows. Their ids last until the next row. */
export function stencilledChats(
  tokenizer: Tokenizer,
  plan: TextPlan,
): ((batch: RecordBatch, readCells: (row: number) => RowCells) => StencilledRows | undefined) | undefined {
  if (plan.format !== 'conversation' || !plan.chat || plan.chat.inspect || columnsToRead(plan).length > 1)
    return undefined;
  const template = openChatTemplate(plan.chat, tokenizer.info)(null, null);
  const [readTexts, unwanted] = [chatTexts(plan, tokenizer.info), unwantedTexts(tokenizer.info)];
  const kinds = new Map<string, Kind | undefined>();

  const learnKind = (cells: RowCells): Kind | undefined => {
    try {
      const stencil = cells instanceof Map && cutStencil(template, standardRow(plan, cells).answers[0]!);
      return stencil ? { fill: stencilFiller(stencil, unwanted) } : undefined;
    } catch {
      // `rowEncoder` says what is wrong with it.
      return undefined;
    }
  };

  return (batch, readCells) => {
    const messages = bareMessages(batch, plan.column);
    if (!messages) return undefined;
    const { starts, roles, contents, isPresent } = messages;
    return (row) => {
      let key = '';
      for (let index = starts[row]!; index < starts[row + 1]!; index++) {
        if (!isPresent(index)) return undefined;
        const role = decodeUtf8(textBytesAt(roles, index));
        key += `${role.length} ${role}`;
      }
      if (!kinds.has(key) && kinds.size < MAX_STENCILS) kinds.set(key, learnKind(readCells(row)));
      const kind = kinds.get(key);
      const filled = kind?.fill(contents, starts[row]!);
      const encoded = filled && spansByLength(tokenizer, filled.bytes, filled.positions);
      if (!kind || !encoded) return undefined;
      const turns = tidy(encoded.spans.indexes);
      if (turns.length < filled.positions.length) return undefined;
      const { flags, notes } = (kind.model ??= readTexts(readCells(row) as ValueMap)[0]!);
      const answer = turns.length > 0 ? turns.slice(-2) : undefined;
      return { ids: encoded.ids, flags: flags | (encoded.spans.fused ? FLAG.promptChanged : 0), turns, answer, notes };
    };
  };
}
