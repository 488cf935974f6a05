// One worker indexes a text file, and the other cores would wait for it.
import { mapLimited } from '../../lib/formats/concurrency';
import type { Partition } from '../../lib/table/types';
import { HUGE_ROW_BYTES } from '../core/huge-rows';
import { settle } from '../core/pacing';
import type { Context } from '../core/task';
import { tableRef, type OpenTable } from '../work';
import { tableJobs } from './dataset';
import { indexed } from './source-table';

/** Each look at the index copies it to every worker, so the pauses between them grow as it does. */
const PAUSE = { leastMs: 50, shareOfTime: 0.1 };
/** The same goes for the list of files. */
const MAX_FILES = 1000;

/**
 * Until a table is indexed, gives `work` the partitions that are settled, each with a table in which it can be scanned.
 * That table's types are those so far. A remote table is left alone, since a scan of it may need the user's word.
 */
export async function whileIndexing(
  context: Context,
  table: OpenTable,
  label: string,
  work: (context: Context, soFar: OpenTable, partition: Partition) => Promise<void>,
): Promise<void> {
  if (table.complete || table.remote || table.descriptor.files.length > MAX_FILES) return;
  const { workers, signal } = context;
  const startMs = performance.now();
  const indexing = { isOver: false };
  const over = context.need(indexed(table)).finally(() => (indexing.isOver = true));
  over.catch(() => {});

  for (let takenCount = 0, dueMs = startMs + PAUSE.leastMs; ;) {
    await Promise.race([over, settle(dueMs - performance.now(), signal)]);
    if (indexing.isOver) return;
    dueMs = performance.now() + Math.max(PAUSE.leastMs, (performance.now() - startMs) * PAUSE.shareOfTime);
    const found = await workers.data.run(tableJobs.settled, { table: tableRef(table), takenCount }, { signal });
    if (!found) continue;
    const { summary, descriptor, partitions } = found;
    // Indexing a huge row takes as much memory as there is to spare.
    if (partitions.some(({ rowBytes = 0 }) => rowBytes > HUGE_ROW_BYTES)) return;
    const soFar = { ...table, ...summary, key: `${table.key} to ${summary.rowCount}`, descriptor, partitions };
    await context.track(label, (tracked) =>
      mapLimited(partitions.slice(takenCount), workers.pool.size - 1, async (partition) => {
        if (!indexing.isOver) await work(tracked, soFar, partition);
      }),
    );
    takenCount = partitions.length;
  }
}
