import { create } from 'zustand';
import { onTableChange } from './dataset';

/** The rows that pass the search and the filters, in the order shown. */
export interface Selection {
  /** Null for every row, in file order. */
  rowIds: Uint32Array | null;
  /** The same ids, ascending, as a scan takes them. */
  ascending: Uint32Array | null;
  /** False while a query is still adding rows. */
  complete: boolean;
  /** Changes with the query, but not while one query's rows arrive. The grid returns to the top when it changes. */
  key: string;
}

export const ALL_ROWS: Selection = { rowIds: null, ascending: null, complete: true, key: '' };

export const useSelection = create<Selection>(() => ALL_ROWS);

onTableChange(() => useSelection.setState(ALL_ROWS));

/** Where a row is in the view, or undefined if the view does not have it. */
export function positionOf(
  rowId: number | undefined,
  rowIds: Uint32Array | null,
  rowCount: number,
): number | undefined {
  if (rowId === undefined || rowId >= rowCount) return undefined;
  const position = rowIds ? rowIds.indexOf(rowId) : rowId;
  return position < 0 ? undefined : position;
}
