import { AppError } from '../errors';
import { formatCount } from '../format';
import { bestFitPacker } from './best-fit';
import { IntList } from './int-list';
import { MAX_PIECES } from './limits';
import { groupByLength, lengthGroupSize } from './order';
import { specialCountOf, type Rules } from './rules';
import type { TokenScan } from './scan';
import { isPacking } from './settings';
import { Trimmer } from './trim';

/**
 * Which tokens go where in one pass, without their ids. A sequence is a run of pieces, and a piece is a range of a
 * document's body. A range reaches past the body on either side to take in the special tokens: see `frameOf`.
 */
export interface Plan {
  documents: Int32Array;
  starts: Int32Array;
  ends: Int32Array;
  /** By sequence: one past its last piece, and its tokens before padding. */
  pieceEnds: Int32Array;
  lengths: Int32Array;
  /** The order in which sequences are given out, where it is not their own. */
  order?: Uint32Array;
}

class Pieces {
  readonly documents: IntList;
  readonly starts: IntList;
  readonly ends: IntList;
  readonly pieceEnds: IntList;
  readonly lengths: IntList;
  /** The tokens of the sequence that is being filled. */
  openCount = 0;

  constructor(capacity: number) {
    this.documents = new IntList(capacity);
    this.starts = new IntList(capacity);
    this.ends = new IntList(capacity);
    this.pieceEnds = new IntList(capacity);
    this.lengths = new IntList(capacity);
  }

  add(document: number, start: number, end: number): void {
    if (this.documents.length === MAX_PIECES) refuseSize();
    this.documents.push(document);
    this.starts.push(start);
    this.ends.push(end);
    this.openCount += end - start;
  }

  closeSequence(): void {
    this.pieceEnds.push(this.documents.length);
    this.lengths.push(this.openCount);
    this.openCount = 0;
  }
}

function refuseSize(): never {
  const reason = `These settings cut the rows into more than ${formatCount(MAX_PIECES)} pieces.`;
  throw new AppError({ reason, advice: 'Raise the length, or filter the rows.' });
}

/** Lays out documents one by one. `flush` ends a group of them. */
interface Layout {
  add: (document: number, trimmed: Trimmer) => void;
  flush?: () => void;
}

function unpacked(pieces: Pieces, rules: Rules): Layout {
  const [before, after] = [rules.prefixIds.length, rules.suffixIds.length];
  const capacity = rules.length - specialCountOf(rules);
  const step = capacity - rules.stride;
  const fromEnd = rules.truncationSide === 'left';
  return {
    add(document, { keptStart, keptEnd }) {
      for (let shift = 0; ; shift += step) {
        const size = Math.min(capacity, keptEnd - keptStart - shift);
        const start = fromEnd ? keptEnd - shift - size : keptStart + shift;
        pieces.add(document, start - before, start + size + after);
        pieces.closeSequence();
        if (shift + size === keptEnd - keptStart) return;
      }
    },
  };
}

function wrapped(pieces: Pieces, { length, prefixIds, suffixIds }: Rules): Layout {
  return {
    add(document, trimmed) {
      const end = trimmed.end + suffixIds.length;
      for (let start = trimmed.start - prefixIds.length; start < end;) {
        const stop = Math.min(end, start + length - pieces.openCount);
        pieces.add(document, start, stop);
        if (pieces.openCount === length) pieces.closeSequence();
        start = stop;
      }
    },
    flush: () => pieces.openCount > 0 && pieces.closeSequence(),
  };
}

function bestFit(pieces: Pieces, { length, prefixIds, suffixIds, strategy }: Rules): Layout {
  const pack = bestFitPacker(length);
  const waiting = { documents: new IntList(), starts: new IntList(), sizes: new IntList() };
  return {
    add(document, trimmed) {
      const first = trimmed.start - prefixIds.length;
      const end = Math.min(trimmed.end + suffixIds.length, strategy === 'bfd' ? first + length : Infinity);
      for (let start = first; start < end; start += length) {
        if (waiting.sizes.length === MAX_PIECES) refuseSize();
        waiting.documents.push(document);
        waiting.starts.push(start);
        waiting.sizes.push(Math.min(length, end - start));
      }
    },
    flush() {
      const [documents, starts, sizes] = [waiting.documents.view(), waiting.starts.view(), waiting.sizes.view()];
      const { firstItems, nextItems } = pack(sizes);
      for (const first of firstItems) {
        for (let item = first; item >= 0; item = nextItems[item]!) {
          pieces.add(documents[item]!, starts[item]!, starts[item]! + sizes[item]!);
        }
        pieces.closeSequence();
      }
      for (const list of Object.values(waiting)) list.length = 0;
    },
  };
}

const LAYOUTS = { truncate: unpacked, windows: unpacked, wrapped, bfd: bestFit, bfd_split: bestFit };

/** Plans the rows in the order given. It may stop early, once the first `wanted` sequences are certain. */
export function planSequences(scan: TokenScan, rowIds: Uint32Array, rules: Rules, wanted = Infinity): Plan {
  const { documentsPerRow } = scan;
  const groupSize = lengthGroupSize(rules);
  const enough = rules.groupByLength ? Math.ceil(wanted / groupSize) * groupSize : wanted;
  const pieces = new Pieces(Math.min(enough, rowIds.length * documentsPerRow, MAX_PIECES));
  const layout = LAYOUTS[rules.strategy](pieces, rules);
  const trimmer = new Trimmer(scan, rules);
  let inGroup = 0;
  for (let at = 0; at < rowIds.length && pieces.lengths.length < enough; at++) {
    const first = rowIds[at]! * documentsPerRow;
    for (let document = first; document < first + documentsPerRow; document++) {
      if (trimmer.read(document) !== 0) continue;
      layout.add(document, trimmer);
      if (++inGroup < rules.packGroupSize) continue;
      layout.flush?.();
      inGroup = 0;
    }
  }
  if (pieces.lengths.length < enough) layout.flush?.();
  const lengths = pieces.lengths.view();
  return {
    documents: pieces.documents.view(),
    starts: pieces.starts.view(),
    ends: pieces.ends.view(),
    pieceEnds: pieces.pieceEnds.view(),
    lengths,
    order: rules.groupByLength ? groupByLength(lengths, groupSize) : undefined,
  };
}

/**
 * The range of the body that a piece's special tokens go around. Each window has its own; a packed document has them
 * once, around all of it, and a piece may then hold some of them or none.
 */
export function frameOf(start: number, end: number, trimmed: Trimmer, rules: Rules): [start: number, end: number] {
  if (isPacking(rules.strategy)) return [trimmed.start, trimmed.end];
  return [start + rules.prefixIds.length, end - rules.suffixIds.length];
}
