import type { RecordBatch } from 'apache-arrow';
import { lowerBound } from '../search-sorted';
import type { DerivedColumn } from '../table/derived';
import { gatherRows } from '../table/gather';
import type { Table } from '../table/types';
import { withDerivedColumns } from '../table/with-derived';
import { reorder, type RankedBatch, type ReorderLimits } from './reorder';

/** Some rows and columns of a table. Cloneable. */
export interface View {
  /** The stored columns. */
  columns: string[];
  derived: DerivedColumn[];
  /** Null for every row. */
  ascending: Uint32Array | null;
  /** The same ids in the order wanted, if that is another. */
  order?: Uint32Array;
}

export interface ViewProgress {
  /** Of the view's rows, how many have been read from the table. */
  readCount: number;
  /** Those of them that could not be read and hold nulls, and what was wrong with the first. */
  faultCount: number;
  firstFault?: string;
}

export interface ViewOptions {
  signal?: AbortSignal;
  onProgress?: (progress: ViewProgress) => void;
  limits?: ReorderLimits;
}

async function* inFileOrder(
  table: Table,
  { columns, derived, ascending, order }: View,
  { signal, onProgress }: ViewOptions,
) {
  const idsWithin = (start: number, end: number) =>
    ascending?.subarray(lowerBound(ascending, start), lowerBound(ascending, end));
  const progress: ViewProgress = { readCount: 0, faultCount: 0 };
  for (const partition of table.partitions()) {
    if (idsWithin(partition.rowStart, partition.rowEnd)?.length === 0) continue;
    const scan = table.scan(partition, { columns, signal, transient: true });
    for await (const { batch: stored, rowStart, faults } of scan) {
      const rowIds =
        idsWithin(rowStart, rowStart + stored.numRows) ??
        new Uint32Array(stored.numRows).map((_, row) => rowStart + row);
      if (rowIds.length === 0) continue;
      const damaged = faults.filter(({ index }) => rowIds[lowerBound(rowIds, rowStart + index)] === rowStart + index);
      progress.faultCount += new Set(damaged.map(({ index }) => index)).size;
      progress.firstFault ??= damaged[0]?.message;
      progress.readCount += rowIds.length;
      onProgress?.(progress);
      const batch = withDerivedColumns(stored, derived, rowStart);
      const whole = !order && rowIds.length === batch.numRows;
      yield {
        rowIds,
        batch: whole
          ? batch
          : gatherRows(
              batch,
              rowIds.map((rowId) => rowId - rowStart),
            ),
      };
    }
  }
}

async function* ranked(
  table: Table,
  view: View,
  order: Uint32Array,
  options: ViewOptions,
): AsyncGenerator<RankedBatch> {
  const rankOf = new Uint32Array(table.status().rowCount);
  order.forEach((rowId, rank) => (rankOf[rowId] = rank));
  for await (const { batch, rowIds } of inFileOrder(table, view, options))
    yield { batch, ranks: rowIds.map((rowId) => rankOf[rowId]!) };
}

/**
 * The view's rows, in its order. Each batch is valid until the next is asked for. A view of no rows gives one empty
 * batch, which carries the schema.
 */
export async function* viewBatches(table: Table, view: View, options: ViewOptions = {}): AsyncGenerator<RecordBatch> {
  if ((view.ascending?.length ?? table.status().rowCount) === 0) {
    yield withDerivedColumns((await table.take([], { columns: view.columns })).batch, view.derived, 0);
  } else if (view.order) {
    yield* reorder(ranked(table, view, view.order, options), options.limits);
  } else {
    for await (const { batch } of inFileOrder(table, view, options)) yield batch;
  }
}
