import { lowerBound } from '../lib/search-sorted';
import type { DerivedColumn } from '../lib/table/derived';
import type { Partition } from '../lib/table/types';
import { pool, type PoolOptions } from '../workers/pool';
import type { Job } from '../workers/protocol';
import type { ScanTask } from '../workers/scan-task';
import { track, type ActivityContext } from './activity';
import { confirmDownload } from './consent';
import { tableRef, type OpenTable } from './table';

export interface ScanRequest<Input, Output, Update> extends Pick<
  PoolOptions<Update>,
  'signal' | 'priority' | 'watchdog'
> {
  /** A complete one: see `whenIndexed` and `indexedSplit`. */
  table: OpenTable;
  /** For the status bar, and for asking before a large download: "Counting tokens". */
  label: string;
  /** Keeps it out of the status bar. */
  quiet?: boolean;
  /** Runs once per partition, and reads its rows with `readTask`. */
  job: Job<{ task: ScanTask; input: Input }, Output, Update>;
  input: NoInfer<Input>;
  /** The stored columns that the job reads, from which the bytes are reckoned. All by default. */
  columns?: readonly string[];
  derived?: readonly DerivedColumn[];
  /** The wanted rows, ascending. A partition that has none of them is left out. */
  rowIds?: Uint32Array | null;
  /** A part of the table's partitions, or another order of them. */
  partitions?: readonly Partition[];
  /** Deliver results in the order of the partitions, instead of as they come. */
  ordered?: boolean;
  /** One call at a time. While its promise is pending only a few jobs run ahead, which bounds memory. */
  onResult: (output: Output, partition: Partition) => void | Promise<void>;
  onUpdate?: (update: Update, partition: Partition) => void;
}

/** The stored bytes that scanning these columns of these partitions reads. */
export function scanByteCount(partitions: readonly Partition[], columns?: readonly string[]): number {
  let total = 0;
  for (const { byteCount, columnByteCounts } of partitions) {
    if (!columns || !columnByteCounts) total += byteCount;
    else for (const column of columns) total += columnByteCounts.get(column) ?? 0;
  }
  return total;
}

/** Runs a job over a table's partitions in the worker pool. The first failure cancels the rest. */
export async function scanTable<Input, Output, Update>(request: ScanRequest<Input, Output, Update>): Promise<void> {
  const { table, label, rowIds, signal } = request;
  const partitions = (request.partitions ?? table.partitions).filter(
    (partition) => !rowIds || idsWithin(rowIds, partition).length > 0,
  );
  if (table.remote) await confirmDownload(label, scanByteCount(partitions, request.columns), signal);
  if (request.quiet) return runPartitions(request, partitions, { signal });
  return track(label, (activity) => runPartitions(request, partitions, activity), signal);
}

function idsWithin(rowIds: Uint32Array, { rowStart, rowEnd }: Partition): Uint32Array {
  return rowIds.subarray(lowerBound(rowIds, rowStart), lowerBound(rowIds, rowEnd));
}

function taskFor(
  { table, derived = [], rowIds }: Pick<ScanRequest<never, never, never>, 'table' | 'derived' | 'rowIds'>,
  partition: Partition,
): ScanTask {
  return {
    table: tableRef(table),
    partition,
    derived: derived.map(({ name, type, typeName, nullValue, values }) => {
      return { name, type, typeName, nullValue, values: values.slice(partition.rowStart, partition.rowEnd) };
    }),
    // A copy, because cloning a view would clone its whole buffer.
    rowIds: rowIds ? idsWithin(rowIds, partition).slice() : undefined,
  };
}

async function runPartitions<Input, Output, Update>(
  request: ScanRequest<Input, Output, Update>,
  partitions: readonly Partition[],
  activity: Partial<ActivityContext>,
): Promise<void> {
  const { job, input, priority, watchdog, ordered, onResult, onUpdate } = request;
  const failure = new AbortController();
  const signal = activity.signal ? AbortSignal.any([activity.signal, failure.signal]) : failure.signal;
  const totalRows = partitions.reduce((sum, { rowStart, rowEnd }) => sum + rowEnd - rowStart, 0);
  const queue = partitions.values();
  let [doneRows, doneBytes] = [0, 0];
  let delivery: Promise<void> = Promise.resolve();

  async function deliver(output: Output, partition: Partition): Promise<void> {
    signal.throwIfAborted();
    await onResult(output, partition);
    doneRows += partition.rowEnd - partition.rowStart;
    doneBytes += scanByteCount([partition], request.columns);
    activity.progress?.({ share: doneRows / Math.max(1, totalRows), byteCount: doneBytes });
  }

  async function drainQueue(): Promise<void> {
    for (const partition of queue) {
      const task = taskFor(request, partition);
      const options = { signal, priority, watchdog, onUpdate: (update: Update) => onUpdate?.(update, partition) };
      const output = pool.run(job, { task, input }, options);
      // An ordered scan takes its place in the line now; an unordered one, when it has its result.
      if (!ordered) await output;
      delivery = Promise.all([output, delivery]).then(([result]) => deliver(result, partition));
      await delivery;
    }
  }

  try {
    // One more than there are workers, so that none waits while a result is delivered.
    await Promise.all(Array.from({ length: pool.size + 1 }, drainQueue));
    signal.throwIfAborted();
  } finally {
    failure.abort();
  }
}
