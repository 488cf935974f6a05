import type { TokenizerInfo } from '../tokenizer/types';
import { collate, firstColumnOf, type IdsOf, type Tensors } from './collate';
import type { SequenceLayout } from './batch';
import type { Rules } from './rules';

/** Tokens that were cut from one side of a sequence. */
export interface CutTokens {
  count: number;
  /** Those nearest to the sequence, in reading order. */
  ids: Int32Array;
}

export interface PreviewSequence {
  index: number;
  pass: number;
  /** By piece: its row, and which of the row's documents it is. Packing can put thousands in a batch. */
  rowIds: Uint32Array;
  parts: Uint8Array;
  /** Piece `i` takes the columns `[columns[i], columns[i + 1])`. */
  columns: Int32Array;
  cutBefore: CutTokens;
  cutAfter: CutTokens;
}

/** One batch, exactly as it is exported, and what was cut from it. */
export interface BatchPreview {
  tensors: Tensors;
  /** By position in the tensors: 1 for a special token. */
  special: Uint8Array<ArrayBuffer>;
  sequences: PreviewSequence[];
  width: number;
}

/** Cut tokens take at most this share of the batch's width again, on each side. */
const CUT_SHARE = 0.4;
const MIN_CUT_SHOWN = 8;

function describe(sequence: SequenceLayout, idsOf: IdsOf, rules: Rules, cutShown: number): PreviewSequence {
  const { pieces } = sequence;
  const columns = new Int32Array(pieces.length + 1).fill(firstColumnOf(sequence, rules));
  for (const [at, { start, end }] of pieces.entries()) columns[at + 1] = columns[at]! + end - start;
  const [first, last] = [pieces[0]!, pieces.at(-1)!];
  const before = first.start <= first.kept[0] ? first.kept[0] : 0;
  const after = last.end >= last.kept[1] ? last.bodyCount - last.kept[1] : 0;
  const lastIds = idsOf(last);
  return {
    index: sequence.index,
    pass: sequence.pass,
    rowIds: Uint32Array.from(pieces.map((piece) => piece.rowId)),
    parts: Uint8Array.from(pieces.map((piece) => piece.part)),
    columns,
    cutBefore: { count: before, ids: Int32Array.from(idsOf(first).subarray(Math.max(0, before - cutShown), before)) },
    cutAfter: {
      count: after,
      ids: new Int32Array(Math.min(after, cutShown)).map((_, at) => lastIds[last.kept[1] + at] ?? rules.eosId!),
    },
  };
}

export function previewBatch(batch: SequenceLayout[], idsOf: IdsOf, rules: Rules, info: TokenizerInfo): BatchPreview {
  const tensors = collate(batch, idsOf, rules);
  const isSpecial = new Uint8Array(info.vocabSize);
  for (const { id, special } of info.addedTokens) isSpecial[id] = Number(special);
  for (const { id } of Object.values(info.roles)) isSpecial[id] = 1;
  const { input_ids: ids, attention_mask: mask } = tensors;
  const special = new Uint8Array(ids.length);
  for (let at = 0; at < ids.length; at++) if (mask[at]) special[at] = isSpecial[ids[at]!]!;
  const width = Math.max(0, ...batch.map((sequence) => sequence.width));
  const cutShown = Math.max(MIN_CUT_SHOWN, Math.ceil(width * CUT_SHARE));
  return { tensors, special, width, sequences: batch.map((sequence) => describe(sequence, idsOf, rules, cutShown)) };
}
