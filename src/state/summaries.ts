// The summaries of the columns on screen: from a sample first, and exact when the pool has nothing better to do.
import { create } from 'zustand';
import { describeError, errorDetails, isAbort } from '../lib/errors';
import { cheapStretches, evenStretches, spreadOrder } from '../lib/query/summary/spread';
import { mergeSummaries, type Summary } from '../lib/query/summary/summary';
import type { Partition } from '../lib/table/types';
import { pool } from '../workers/pool';
import { jobsOf } from '../workers/protocol';
import { useActivity } from './activity';
import { onTableChange, useDataset } from './dataset';
import { useDerived, type LiveColumn } from './derived';
import { scanColumns } from './query-scan';
import { scanByteCount } from './scan';
import { tableRef, type OpenTable } from './table';

const jobs = jobsOf<typeof import('../workers/jobs/query-summary')>('query-summary');

/** The rows on screen go first, and scrolling past a column does not summarise it. */
const SETTLE_MS = 300;
/** Columns this small are summarised exactly at once. */
const SMALL_BYTES = 2e6;
/** Summaries download no more than this unasked, for the columns that come on screen together. */
const REMOTE_SUMMARY_BYTES = 16e6;
/** Until this many partitions are counted, the sample is the better spread. */
const SPREAD_PARTITIONS = 8;
/** Of an unfinished derived column, about this many rows are looked at. */
const UNFINISHED_SAMPLE_ROWS = 20_000;

export interface ColumnSummaryState {
  /** Exact when its `rowCount` is the table's. */
  summary?: Summary;
  /** What counting every row would download. It waits for `countAllRows`. */
  awaitsBytes?: number;
  error?: string;
}

/** Columns that are counted in one scan, which can be put off and taken up again. */
interface Count {
  columns: string[];
  remaining: Set<Partition>;
  totals: Map<string, Summary>;
  /** It is small, or the user asked for it, so it does not give way to other work. */
  urgent: boolean;
}

export const useSummaries = create<ReadonlyMap<string, ColumnSummaryState>>(() => new Map());

const watchers = new Map<string, number>();
/** The stored columns that have been started, and the derived ones as they were when last summarised. */
const started = new Map<string, LiveColumn | null>();
const busyDerived = new Set<string>();
let counts: Count[] = [];
let counting: { count: Count; controller: AbortController } | undefined;
let tableController = new AbortController();
let timer: ReturnType<typeof setTimeout> | undefined;

function publish(name: string, state: ColumnSummaryState): void {
  useSummaries.setState((all) => new Map(all).set(name, state), true);
}

function fail(columns: readonly string[], error: unknown): void {
  if (isAbort(error)) return;
  for (const name of columns)
    publish(name, { summary: useSummaries.getState().get(name)?.summary, error: describeError(errorDetails(error)) });
}

async function runCount(
  table: OpenTable,
  { columns, remaining, totals }: Count,
  signal: AbortSignal,
  asked = false,
): Promise<void> {
  const shown = (name: string) => useSummaries.getState().get(name)?.summary;
  await scanColumns({ table, derived: [], signal }, columns, {
    label: `Summarising ${columns.join(', ')}`,
    quiet: !asked,
    priority: 'background',
    job: jobs.ofPartition,
    input: { columns, uncountable: columns.filter((name) => shown(name) && !shown(name)!.categories) },
    partitions: Array.from(remaining),
    onResult(summaries, partition) {
      remaining.delete(partition);
      for (const [name, part] of summaries) {
        const summary = mergeSummaries(totals.get(name), part);
        totals.set(name, summary);
        if (remaining.size === 0 || table.partitions.length - remaining.size >= SPREAD_PARTITIONS)
          publish(name, { summary });
      }
    },
  });
}

const newCount = (table: OpenTable, columns: string[], urgent: boolean): Count => ({
  columns,
  urgent,
  remaining: new Set(spreadOrder(table.partitions)),
  totals: new Map(),
});

const mayRun = ({ columns, urgent }: Count): boolean =>
  urgent || (useActivity.getState().activities.length === 0 && columns.some((name) => watchers.has(name)));

function countNext(table: OpenTable): void {
  const count = counts.find(mayRun);
  if (counting || !count) return;
  const controller = new AbortController();
  counting = { count, controller };
  void runCount(table, count, AbortSignal.any([controller.signal, tableController.signal]))
    .catch((error: unknown) => fail(count.columns, error))
    .finally(() => {
      if (!controller.signal.aborted) counts = counts.filter((other) => other !== count);
      counting = undefined;
      schedule();
    });
}

async function startStored(table: OpenTable, columns: string[], signal: AbortSignal): Promise<void> {
  const byteCount = scanByteCount(table.partitions, columns);
  const small = byteCount <= SMALL_BYTES;
  const awaits = table.remote && byteCount > REMOTE_SUMMARY_BYTES;
  if (!small) {
    const costOf = (partition: Partition) => scanByteCount([partition], columns);
    const stretches = awaits
      ? cheapStretches(table.partitions, costOf, REMOTE_SUMMARY_BYTES)
      : evenStretches(table.rowCount);
    const summaries = await pool.run(jobs.ofSample, { table: tableRef(table), columns, stretches }, { signal });
    for (const [name, summary] of summaries) {
      publish(name, {
        summary,
        awaitsBytes: awaits && summary.rowCount < table.rowCount ? scanByteCount(table.partitions, [name]) : undefined,
      });
    }
  }
  if (!awaits) counts.push(newCount(table, columns, small));
  countNext(table);
}

function knownSample({ isKnown }: LiveColumn, rowCount: number): Uint32Array {
  const step = Math.ceil(rowCount / UNFINISHED_SAMPLE_ROWS);
  return new Uint32Array(Math.ceil(rowCount / step)).map((_, at) => at * step).filter((rowId) => isKnown?.(rowId));
}

async function summarizeDerived(table: OpenTable, column: LiveColumn, signal: AbortSignal): Promise<void> {
  const { name, complete } = column;
  let summary: Summary | undefined;
  await scanColumns({ table, derived: [column], signal }, [name], {
    label: `Summarising ${name}`,
    job: jobs.ofPartition,
    input: { columns: [name], uncountable: [] },
    rowIds: complete ? null : knownSample(column, table.rowCount),
    onResult: (summaries) => void (summary = mergeSummaries(summary, summaries.get(name)!)),
  });
  const now = useDerived.getState().columns.find((other) => other.name === name);
  if (now?.key === column.key) publish(name, { summary });
}

function update(): void {
  timer = undefined;
  const { table } = useDataset.getState();
  if (!table?.complete || table.rowCount === 0) return;
  const { signal } = tableController;
  const fresh = table.columns.map(({ name }) => name).filter((name) => watchers.has(name) && !started.has(name));
  for (const name of fresh) started.set(name, null);
  if (fresh.length > 0) startStored(table, fresh, signal).catch((error: unknown) => fail(fresh, error));

  for (const column of useDerived.getState().columns) {
    const { name, key, complete } = column;
    const last = started.get(name);
    const current = last === column || (complete && last?.complete && last.key === key);
    if (current || !watchers.has(name) || busyDerived.has(name)) continue;
    started.set(name, column);
    busyDerived.add(name);
    void summarizeDerived(table, column, signal)
      .catch((error: unknown) => fail([name], error))
      .finally(() => (busyDerived.delete(name), schedule()));
  }
  countNext(table);
}

function schedule(): void {
  if (counting && !mayRun(counting.count)) counting.controller.abort();
  timer ??= setTimeout(update, SETTLE_MS);
}

/** Keeps a column's summary coming, until the returned function is called. */
export function watchSummary(name: string): () => void {
  watchers.set(name, (watchers.get(name) ?? 0) + 1);
  schedule();
  return () => {
    if (watchers.get(name) === 1) watchers.delete(name);
    else watchers.set(name, watchers.get(name)! - 1);
    schedule();
  };
}

/** Makes a remote column's summary exact, with progress and Cancel in the status bar. */
export function countAllRows(name: string): void {
  const { table } = useDataset.getState();
  const { summary, awaitsBytes } = useSummaries.getState().get(name) ?? {};
  if (!table) return;
  const { signal } = tableController;
  publish(name, { summary });
  runCount(table, newCount(table, [name], true), signal, true).catch((error: unknown) => {
    fail([name], error);
    if (!signal.aborted) publish(name, { ...useSummaries.getState().get(name), awaitsBytes });
  });
}

onTableChange(() => {
  tableController.abort();
  tableController = new AbortController();
  counts = [];
  started.clear();
  useSummaries.setState(new Map(), true);
});
useDataset.subscribe(schedule);
useActivity.subscribe(schedule);
useDerived.subscribe(({ columns }) => {
  // The summary of values that have been replaced must not pass for theirs.
  for (const [name, last] of started) {
    if (!last || columns.some((column) => column.name === name && column.key === last.key)) continue;
    started.delete(name);
    publish(name, {});
  }
  schedule();
});
