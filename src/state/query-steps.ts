// The steps of a query, each as work for the pool.
import type { ErrorDetails } from '../lib/errors';
import type { Conditions } from '../lib/query/match';
import { conditionColumns, OCCURRENCE, runsRegex, type QueryPlan } from '../lib/query/plan';
import type { RowKeys } from '../lib/query/sort-keys';
import { keyBuffers, sortRows } from '../lib/query/sort-rows';
import type { Sort, Target } from '../lib/recipe/query';
import { pool } from '../workers/pool';
import { jobsOf } from '../workers/protocol';
import { track } from './activity';
import { onTableChange } from './dataset';
import { partitionsFor, scanColumns, valuesKey, type Sources } from './query-scan';

const matchJobs = jobsOf<typeof import('../workers/jobs/query')>('query');
const orderJobs = jobsOf<typeof import('../workers/jobs/query-order')>('query-order');

/** A regular expression that spends this long on one text is stopped. */
const REGEX_PATIENCE_MS = 5000;
const REGEX_STUCK: ErrorDetails = {
  reason: `The regular expression was stopped after ${REGEX_PATIENCE_MS / 1000} seconds on one text.`,
  advice: 'Repetition inside repetition, as in (a+)+, can backtrack for ever.',
  code: 'regex-stuck',
};
/** Finished scans are kept, so that changing the sort, or going back to a search, does not read the table again. */
const KEPT_RESULTS = 4;

const kept = new Map<string, unknown>();
onTableChange(() => kept.clear());

async function remembered<Result>(key: unknown, make: () => Promise<Result>): Promise<Result> {
  const name = JSON.stringify(key);
  const result = kept.has(name) ? (kept.get(name) as Result) : await make();
  kept.delete(name);
  kept.set(name, result);
  if (kept.size > KEPT_RESULTS) kept.delete(kept.keys().next().value!);
  return result;
}

interface Matches {
  /** Ascending. */
  rowIds: Uint32Array;
  /** Rows that could not be read, and so were taken as nulls. */
  faultCount: number;
}

/** `onGrow` gets the matches so far. They only ever grow at the end, so the rows on screen stay where they are. */
async function scanMatches(
  sources: Sources,
  conditions: Conditions,
  onGrow?: (rowIds: Uint32Array) => void,
): Promise<Matches> {
  const columns = conditionColumns(conditions);
  const queue = new Map(
    partitionsFor(sources, columns).map((partition) => [partition, { chunks: [] as Uint32Array[], done: false }]),
  );
  let rowIds = new Uint32Array(0);
  let [count, faultCount] = [0, 0];

  function append(chunk: Uint32Array): void {
    if (count + chunk.length > rowIds.length) {
      const full = rowIds;
      rowIds = new Uint32Array(Math.min(sources.table.rowCount, 2 * (count + chunk.length)));
      rowIds.set(full);
    }
    rowIds.set(chunk, count);
    count += chunk.length;
  }

  function advance(): void {
    const before = count;
    for (const [partition, { chunks, done }] of queue) {
      chunks.splice(0).forEach(append);
      if (!done) break;
      queue.delete(partition);
    }
    if (count > before) onGrow?.(rowIds.subarray(0, count));
  }

  await scanColumns(sources, columns, {
    label: conditions.search ? 'Searching' : 'Filtering',
    job: matchJobs.match,
    input: {
      conditions,
      filtered: sources.table.columns.filter(({ name }) => conditions.filters.some(({ column }) => column === name)),
    },
    partitions: Array.from(queue.keys()),
    watchdog: runsRegex(conditions) ? { silenceMs: REGEX_PATIENCE_MS, error: REGEX_STUCK } : undefined,
    onUpdate(chunk, partition) {
      if (chunk) queue.get(partition)!.chunks.push(chunk);
      advance();
    },
    onResult(faults, partition) {
      faultCount += faults;
      queue.get(partition)!.done = true;
      advance();
    },
  });
  return { rowIds: rowIds.slice(0, count), faultCount };
}

function findMatches(
  sources: Sources,
  conditions: Conditions,
  onGrow: (rowIds: Uint32Array) => void,
): Promise<Matches> {
  return remembered([valuesKey(sources, conditionColumns(conditions)), conditions], () =>
    scanMatches(sources, conditions, onGrow),
  );
}

function findOccurrences(sources: Sources, target: Target): Promise<Uint8Array> {
  return remembered([valuesKey(sources, [target.column]), target], async () => {
    const label = 'Finding duplicates';
    const chunks: RowKeys[] = [];
    await scanColumns(sources, [target.column], {
      label,
      job: orderJobs.keysToCompare,
      input: target,
      onResult: (keys) => void chunks.push(...keys),
    });
    const input = { chunks, rowCount: sources.table.rowCount };
    return track(
      label,
      ({ signal }) => pool.run(orderJobs.occurrences, input, { signal, transfer: keyBuffers(chunks) }),
      sources.signal,
    );
  });
}

/** By row id, 1 for the rows that pass the filters on derived columns and on duplicates. Undefined if there are none. */
async function findAllowed(
  sources: Sources,
  { derivedFilters, duplicates }: QueryPlan,
): Promise<Uint8Array | undefined> {
  if (derivedFilters.length + duplicates.length === 0) return undefined;
  const allowed = new Uint8Array(sources.table.rowCount).fill(1);
  if (derivedFilters.length > 0) {
    // Which rows are known is read before their values are, so that no row is judged by a value it does not have yet.
    for (const { name, complete, isKnown } of sources.derived) {
      if (complete || !derivedFilters.some(({ column }) => column === name)) continue;
      for (let rowId = 0; rowId < allowed.length; rowId++) if (!isKnown?.(rowId)) allowed[rowId] = 0;
    }
    const { rowIds } = await scanMatches(sources, { filters: derivedFilters });
    for (let [rowId, next] = [0, 0]; rowId < allowed.length; rowId++) {
      if (rowIds[next] === rowId) next++;
      else allowed[rowId] = 0;
    }
  }
  for (const { column, path, afterFirst, invert = false } of duplicates) {
    const occurrences = await findOccurrences(sources, { column, path });
    const least = afterFirst ? OCCURRENCE.later : OCCURRENCE.first;
    for (let rowId = 0; rowId < allowed.length; rowId++)
      if (occurrences[rowId]! >= least === invert) allowed[rowId] = 0;
  }
  return allowed;
}

/** The ids that are allowed, of `rowIds` or of all rows. */
function restrict(rowIds: Uint32Array | null, allowed: Uint8Array): Uint32Array {
  const passed = new Uint32Array(rowIds?.length ?? allowed.length);
  let count = 0;
  for (let at = 0; at < passed.length; at++) {
    const rowId = rowIds ? rowIds[at]! : at;
    if (allowed[rowId]) passed[count++] = rowId;
  }
  return passed.slice(0, count);
}

/** Offers the rows found so far. They are worked out only if they come to be shown. */
export type Preview = (rows: () => Uint32Array | null) => void;

/** Every step but the sort. `ascending` is null for every row. */
export async function findRows(
  sources: Sources,
  plan: QueryPlan,
  preview?: Preview,
): Promise<{ ascending: Uint32Array | null; faultCount: number }> {
  const { table, signal } = sources;
  const { scan, sample } = plan;
  const allowed = await findAllowed(sources, plan);
  const onGrow = (rowIds: Uint32Array) => {
    // No row is sure to be in a sample before the end.
    if (!sample) preview?.(() => (allowed ? restrict(rowIds, allowed) : rowIds));
  };
  const matches = scan && (await findMatches(sources, scan, onGrow));
  let ascending = matches?.rowIds ?? null;
  if (allowed) ascending = restrict(ascending, allowed);
  if (sample) ascending = await pool.run(orderJobs.sample, { rows: ascending ?? table.rowCount, sample }, { signal });
  return { ascending, faultCount: matches?.faultCount ?? 0 };
}

export function sortSelection(sources: Sources, ascending: Uint32Array | null, sort: Sort): Promise<Uint32Array> {
  const label = 'Sorting';
  return sortRows(ascending ?? sources.table.rowCount, sort.descending, {
    async readKeys(rowIds, window) {
      const chunks: RowKeys[] = [];
      const input = { target: sort, window };
      await scanColumns(sources, [sort.column], {
        label,
        job: orderJobs.keysToSort,
        input,
        rowIds,
        onResult: (keys) => void chunks.push(...keys),
      });
      return chunks;
    },
    sortRound: (input) =>
      track(
        label,
        ({ signal }) => pool.run(orderJobs.sort, input, { signal, transfer: keyBuffers(input.chunks) }),
        sources.signal,
      ),
  });
}
