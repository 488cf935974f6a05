import type { SortRound, SortRoundInput } from './sort';
import type { KeyWindow, RowKeys } from './sort-keys';

/** The keys of one round share this. Texts that tie on their share are read further in the next round. */
const SORT_KEY_BUDGET_BYTES = 128e6;
/** Holds any number or time, and most decimals, in one round. */
const MIN_KEY_BYTES = 20;

export interface SortSteps {
  /** `rowIds` is ascending, or null for every row. */
  readKeys(rowIds: Uint32Array | null, window: KeyWindow): Promise<RowKeys[]>;
  sortRound(input: SortRoundInput): SortRound | Promise<SortRound>;
}

/** The ids of `rows` (ascending ids, or a whole table's count) in sorted order. The caller says where each step runs. */
export async function sortRows(
  rows: Uint32Array | number,
  descending: boolean,
  steps: SortSteps,
  budgetBytes = SORT_KEY_BUDGET_BYTES,
): Promise<Uint32Array> {
  let before: SortRoundInput['before'];
  for (let byteStart = 0; ;) {
    const [rowIds, rowCount] = typeof rows === 'number' ? [null, rows] : [rows, rows.length];
    const keyBytes = Math.max(MIN_KEY_BYTES, Math.floor(budgetBytes / Math.max(1, rowCount)));
    const chunks = await steps.readKeys(rowIds, { byteStart, byteCount: keyBytes });
    const { order, ties, tiedRowIds } = await steps.sortRound({ chunks, keyBytes, descending, before });
    if (ties.length === 0) return order;
    [before, rows] = [{ order, ties }, tiedRowIds];
    byteStart += keyBytes;
  }
}

/** What to transfer, so that keys move between threads without a copy. */
export const keyBuffers = (chunks: readonly RowKeys[]): ArrayBuffer[] =>
  chunks.flatMap(({ rowIds, tiers, bytes, offsets }) =>
    [rowIds, tiers, bytes, offsets].map(({ buffer }) => buffer as ArrayBuffer),
  );
