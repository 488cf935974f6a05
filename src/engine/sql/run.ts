// Runs a query in the SQL worker, and brings it the rows of each scan that it opens, decoded in the pool.
import { buffersIn } from '../../lib/sql/buffers';
import type { StagedBatch } from '../../lib/sql/feed';
import type { QueryResult } from '../../lib/sql/query';
import { wordsOf } from '../../lib/sql/words';
import type { Partition } from '../../lib/table/types';
import type { ScanEvent } from '../../workers/jobs/sql';
import type { Lane } from '../../workers/lane';
import { jobsOf } from '../../workers/protocol';
import { partitionsFor, scanByteCount, scanTable } from '../core/scan';
import type { Task, TrackedContext } from '../core/task';
import { jobTask } from '../core/workers';
import { tableRef, type OpenTable } from '../work';
import { needRead, type Offered } from './columns';

const jobs = jobsOf<typeof import('../../workers/jobs/sql')>('sql');
const readJobs = jobsOf<typeof import('../../workers/jobs/sql-read')>('sql-read');

export const SQL_LANE = 'sql';
export const RUNNING = 'Running the query';
/** A query with a `limit` gets this much a partition at a time, since it may well need no more. */
const FIRST_BYTES = 50e6;

/** About what a partition of a few columns fills, and what the jobs of one scan hold together. */
const SLABS_PER_JOB = 6;
const MAX_KEPT_SLABS = 24;

export interface NamedTable {
  name: string;
  /** Indexed. */
  table: OpenTable;
  offered: Offered[];
}

export const warmUp: Task<void> = {
  key: ['sql warm-up'],
  keep: 'never',
  run({ workers }) {
    workers.pool.prepare(readJobs.prepare, null);
    return workers.named(SQL_LANE).run(jobs.warmUp, undefined);
  },
};

/** The partitions in the stretches that are scanned one after the other. Only a large stretch asks before it downloads. */
function stretchesOf(partitions: Partition[], columns: string[], mayStopEarly: boolean): Partition[][] {
  let [count, byteCount] = [0, 0];
  while (mayStopEarly && count < partitions.length && byteCount < FIRST_BYTES) {
    byteCount += scanByteCount([partitions[count++]!], columns);
  }
  return [...partitions.slice(0, count).map((partition) => [partition]), partitions.slice(count)];
}

async function feed(
  context: TrackedContext,
  lane: Lane,
  { table, offered }: NamedTable,
  { id, columns, mayStopEarly }: { id: number; columns: string[]; mayStopEarly: boolean },
  onFaults: (count: number) => void,
): Promise<void> {
  const slabs = context.memo(['sql slabs'], (): ArrayBuffer[] => []);
  const keep = (spares: ArrayBuffer[]) => slabs.push(...spares.slice(0, MAX_KEPT_SLABS - slabs.length));
  async function deliver(batches?: StagedBatch[]): Promise<void> {
    context.signal.throwIfAborted();
    keep(await lane.run(jobs.deliver, { id, batches }, { transfer: [...buffersIn(batches)] }));
  }
  const { computed, derived } = await needRead(context, offered, columns);
  const stored = columns.filter((name) => !computed.some((column) => column.name === name));
  for (const partitions of stretchesOf(partitionsFor(table, stored), stored, mayStopEarly)) {
    await scanTable(context, {
      table,
      partitions,
      derived,
      columns: stored,
      label: RUNNING,
      quiet: true,
      ordered: true,
      job: readJobs.stage,
      input: { columns, computed },
      lend: () => slabs.splice(0, SLABS_PER_JOB),
      async onResult({ batches, faultCount, spares }, { rowEnd }) {
        keep(spares);
        onFaults(faultCount);
        await deliver(batches);
        context.progress({ share: rowEnd / table.rowCount });
      },
    });
  }
  await deliver();
}

/** `faultCount` is of the scan that met the most unreadable rows. */
export async function runInLane(
  context: TrackedContext,
  sql: string,
  tables: readonly NamedTable[],
): Promise<QueryResult & { faultCount: number }> {
  const { workers } = context;
  const lane = workers.named(SQL_LANE);
  const ended = new AbortController();
  const signal = AbortSignal.any([context.signal, ended.signal]);
  const scans = new Map<number, AbortController>();
  const mayStopEarly = wordsOf(sql).includes('limit');
  let faultCount = 0;

  function onUpdate(event: ScanEvent): void {
    if (event.kind === 'close') return scans.get(event.id)?.abort();
    const closed = new AbortController();
    scans.set(event.id, closed);
    const own = { ...context, signal: AbortSignal.any([signal, closed.signal]) };
    let faults = 0;
    const onFaults = (count: number) => void (faultCount = Math.max(faultCount, (faults += count)));
    const table = tables.find(({ name }) => name === event.table)!;
    feed(own, lane, table, { ...event, mayStopEarly }, onFaults).catch((error: unknown) => {
      if (!closed.signal.aborted) ended.abort(error);
    });
  }

  const outlines = tables.map(async ({ name, table, offered }) => ({
    name,
    rowCount: table.rowCount,
    schema: await context.need({ ...jobTask('data', readJobs.schemaOf, tableRef(table)), keep: undefined }),
    computed: offered.map(({ column }) => column),
  }));
  try {
    const result = await lane.run(jobs.query, { sql, tables: await Promise.all(outlines) }, { signal, onUpdate });
    return { ...result, faultCount };
  } finally {
    ended.abort();
  }
}
