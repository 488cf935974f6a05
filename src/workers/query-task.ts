import { Schema } from 'apache-arrow';
import { batchOf } from '../lib/table/gather';
import type { ScanOptions } from '../lib/table/types';
import { withDerivedColumns } from '../lib/table/with-derived';
import { readTask, type ScanTask, type TaskBatch } from './scan-task';

/** Like `readTask`, but `names` can be stored or derived. If all are derived, the table is not even opened. */
export async function* readColumns(
  task: ScanTask,
  names: readonly string[],
  options: ScanOptions,
): AsyncGenerator<TaskBatch> {
  const { derived, rowIds, partition } = task;
  const columns = names.filter((name) => !derived.some((column) => column.name === name));
  if (columns.length > 0) return yield* readTask(task, { ...options, columns });
  const { rowStart, rowEnd } = partition;
  const batch = withDerivedColumns(batchOf(new Schema([]), [], rowEnd - rowStart), derived, 0);
  yield { batch, rowStart, faults: [], selected: rowIds?.map((rowId) => rowId - rowStart) };
}
