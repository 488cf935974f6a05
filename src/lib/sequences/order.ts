import { rowHash } from '../random';
import type { Settings } from './settings';

/** As in `transformers`: lengths are sorted within this many batches, so that an epoch is not one long ramp. */
const BATCHES_PER_LENGTH_GROUP = 50;

/** Counting beats comparing while there are no more possible lengths than this for each item. */
const COUNTING_SORT_SPREAD = 32;

/** The positions of `keys` from the least key to the greatest, ties in their own order. */
function sortedPositions(keys: Uint32Array): Uint32Array {
  // Key and position share a 64-bit word, since a typed array sorts many times faster without a comparator.
  const words = new BigUint64Array(keys.length);
  const halves = new Uint32Array(words.buffer);
  for (let position = 0; position < keys.length; position++) {
    halves[2 * position] = position;
    halves[2 * position + 1] = keys[position]!;
  }
  words.sort();
  return keys.map((_, position) => halves[2 * position]!);
}

/** The positions of `lengths` from the longest to the shortest, ties in their own order. It may fill `order`. */
export function longestFirst(lengths: Int32Array, order = new Uint32Array(lengths.length)): Uint32Array {
  let longest = 0;
  for (let position = 0; position < lengths.length; position++) longest = Math.max(longest, lengths[position]!);
  if (longest > COUNTING_SORT_SPREAD * lengths.length)
    return sortedPositions(Uint32Array.from(lengths, (length) => ~length));
  const next = new Uint32Array(longest + 2);
  for (let position = 0; position < lengths.length; position++) next[longest - lengths[position]! + 1]!++;
  for (let key = 1; key < next.length; key++) next[key]! += next[key - 1]!;
  for (let position = 0; position < lengths.length; position++) order[next[longest - lengths[position]!]!++] = position;
  return order;
}

/** The view's rows that have been counted, in the order in which they are read. All rows without `viewRowIds`. */
export function orderRows(
  countedRows: number,
  viewRowIds: Uint32Array | undefined,
  { shuffle, seed }: Pick<Settings, 'shuffle' | 'seed'>,
): Uint32Array {
  const rowIds = viewRowIds?.filter((rowId) => rowId < countedRows) ?? new Uint32Array(countedRows).map((_, id) => id);
  return shuffle ? sortedPositions(rowIds.map((rowId) => rowHash(seed, rowId))).map((at) => rowIds[at]!) : rowIds;
}

export const lengthGroupSize = ({ batchSize, ranks }: Settings): number => BATCHES_PER_LENGTH_GROUP * batchSize * ranks;

/** The order of sequences that puts like lengths in one batch. */
export function groupByLength(lengths: Int32Array, groupSize: number): Uint32Array {
  const order = new Uint32Array(lengths.length);
  for (let first = 0; first < lengths.length; first += groupSize) {
    const group = longestFirst(lengths.subarray(first, first + groupSize));
    for (let at = 0; at < group.length; at++) order[first + at] = first + group[at]!;
  }
  return order;
}

/** How many of `total` sequences go to a rank: sequence `i` goes to rank `i mod ranks`. */
export const rankShare = (total: number, { rank, ranks }: Pick<Settings, 'rank' | 'ranks'>): number =>
  Math.max(0, Math.ceil((total - rank) / ranks));

/** The width of a batch whose longest sequence has `longest` tokens. Without padding, each keeps its own. */
export function paddedWidth(longest: number, { padding, length, padMultiple }: Settings): number {
  if (padding === 'length') return length;
  return padding === 'multiple' ? Math.ceil(longest / padMultiple) * padMultiple : longest;
}
