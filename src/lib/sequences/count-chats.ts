// Chats that are only roles and texts go from Arrow through a stencil to the tokenizer, as bytes. `rowEncoder` gives the
// same, and takes every row that is not usual.
import type { RecordBatch } from 'apache-arrow';
import { decodeUtf8, type TextBatch, textBytesAt } from '../bytes/text-batch';
import { columnCells, fieldCells, itemCells, textsOf } from '../query/cells';
import { type ChatTemplate, openChatTemplate } from '../text/chat/chat-template';
import { specialTokenPattern } from '../text/chat/checks';
import { cutStencil } from '../text/chat/stencil';
import { standardRow } from '../text/rows/standard';
import { columnsToRead, type TextPlan, type TurnsPlan } from '../text/text-plan';
import type { Tokenizer, TokenizerInfo } from '../tokenizer/types';
import type { ValueMap } from '../value';
import { chatTexts } from './chat-text';
import type { Document } from './documents';
import { FLAG } from './flags';
import type { DocumentText, RowCells } from './row-text';
import { spansByLength } from './spans-by-length';
import { StencilFiller, type Unwanted } from './stencil-filler';
import { tidy } from './token-spans';

/** Each takes a rendering, which is lost on roles that come in no other row. */
const MAX_STENCILS = 256;

/** A batch's messages. Row `i` has those in `[starts[i], starts[i + 1])`. */
interface BareMessages {
  starts: Int32Array;
  roles: TextBatch;
  contents: TextBatch;
  /** 0 for a message that lacks either. */
  hasRole?: Uint8Array;
  hasContent?: Uint8Array;
}

/** The chats that have the same roles. */
interface Kind {
  filler: StencilFiller;
  /** The first that was filled in, as it renders. Its findings come from its roles, so the others have them too. */
  model: DocumentText | undefined;
}

function unwantedTexts({ addedTokens, roles }: TokenizerInfo): Unwanted {
  const tokens = [...addedTokens, ...(roles.bos ? [{ ...roles.bos, special: true }] : [])];
  const texts = tokens.filter(({ special, content }) => special && content).map(({ content }) => content);
  return { texts, pattern: specialTokenPattern(tokens) };
}

/** Names a row's roles. Undefined if a message has a null. */
function rolesKey({ starts, roles, hasRole, hasContent }: BareMessages, row: number): string | undefined {
  let key = '';
  for (let index = starts[row]!; index < starts[row + 1]!; index++) {
    if (hasRole?.[index] === 0 || hasContent?.[index] === 0) return undefined;
    const role = decodeUtf8(textBytesAt(roles, index));
    key += `${role.length} ${role}`;
  }
  return key;
}

export class StencilledChats {
  readonly #tokenizer: Tokenizer;
  readonly #plan: TurnsPlan & { column: string };
  readonly #template: ChatTemplate;
  readonly #readTexts: (cells: ValueMap) => DocumentText[];
  readonly #unwanted: Unwanted;
  readonly #kinds = new Map<string, Kind | undefined>();

  private constructor(tokenizer: Tokenizer, plan: TurnsPlan & { column: string }) {
    this.#tokenizer = tokenizer;
    this.#plan = plan;
    this.#template = openChatTemplate(plan.chat!, tokenizer.info)(null, null);
    this.#readTexts = chatTexts(plan, tokenizer.info);
    this.#unwanted = unwantedTexts(tokenizer.info);
  }

  /** Undefined unless one column has all of each conversation. */
  static of(tokenizer: Tokenizer, plan: TextPlan): StencilledChats | undefined {
    const isWhole = plan.format === 'conversation' && columnsToRead(plan).length === 1;
    return isWhole && plan.chat && !plan.chat.inspect ? new StencilledChats(tokenizer, plan) : undefined;
  }

  /** Undefined unless that column holds lists of two strings, named as in `messages` or in ShareGPT. */
  messagesIn(batch: RecordBatch): BareMessages | undefined {
    const cells = columnCells(batch, this.#plan.column);
    if (cells.type.kind !== 'list' || cells.type.item.kind !== 'struct') return undefined;
    const { items, starts } = itemCells(cells);
    const fields = fieldCells(items);
    const [role, content] = (fields.has('role') ? ['role', 'content'] : ['from', 'value']).map((key) =>
      fields.get(key),
    );
    if (fields.size !== 2 || role?.type.kind !== 'string' || content?.type.kind !== 'string') return undefined;
    return { starts, roles: textsOf(role), contents: textsOf(content), hasRole: role.valid, hasContent: content.valid };
  }

  /** Undefined for a row that has to be rendered. The ids last until the next row. */
  encode(messages: BareMessages, row: number, readCells: (row: number) => RowCells): Document | undefined {
    const key = rolesKey(messages, row);
    if (key === undefined) return undefined;
    if (!this.#kinds.has(key) && this.#kinds.size < MAX_STENCILS) this.#kinds.set(key, this.#learn(readCells(row)));
    const kind = this.#kinds.get(key);
    const filled = kind?.filler.fill(messages.contents, messages.starts[row]!);
    const encoded = filled && spansByLength(this.#tokenizer, filled.bytes, filled.positions);
    if (!kind || !encoded) return undefined;
    const turns = tidy(encoded.spans.indexes);
    if (turns.length < filled.positions.length) return undefined;
    const { flags, notes } = (kind.model ??= this.#readTexts(readCells(row) as ValueMap)[0]!);
    const answer = turns.length > 0 ? turns.slice(-2) : undefined;
    return { ids: encoded.ids, flags: flags | (encoded.spans.fused ? FLAG.promptChanged : 0), turns, answer, notes };
  }

  #learn(cells: RowCells): Kind | undefined {
    try {
      const stencil = cells instanceof Map && cutStencil(this.#template, standardRow(this.#plan, cells).answers[0]!);
      return stencil ? { filler: new StencilFiller(stencil, this.#unwanted), model: undefined } : undefined;
    } catch {
      // `rowEncoder` says what is wrong with it.
      return undefined;
    }
  }
}
