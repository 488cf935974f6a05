import { AUTOMATIC_FILE_COMPARISON_BYTES } from '../../lib/sequences/limits';
import { concatScans, rowCountOf, type TokenScan } from '../../lib/sequences/scan';
import type { Partition } from '../../lib/table/types';
import { columnsToRead, documentsPerRow } from '../../lib/text/text-plan';
import { scanTable } from '../core/scan';
import type { Context, Task } from '../core/task';
import { firstRows, indexed } from '../dataset/source-table';
import { whileIndexing } from '../dataset/while-indexing';
import { tableRef, type OpenTable, type Work } from '../work';
import { countedParts, emptyBulk, placePart, type Bulk, type CountedPart } from './counted-parts';
import { setupSoFar, tokenJobs, type DraftSetup, type Setup } from './setup';

export interface Counts {
  scan: TokenScan;
  /** Of every row's text. */
  hashes: Int32Array;
  totalTokens: number;
}

export interface PartialCounts {
  /** In the order in which they were finished. Later partial results only add to them. */
  parts: readonly CountedPart[];
  /** Of the table. */
  rowCount: number;
  /** The rows from the first up to one that has not been counted. It is joined only now and then. */
  scan?: TokenScan;
}

export const shownScan = ({ scan }: PartialCounts): TokenScan | undefined => scan;

const LABEL = 'Counting tokens';
/** Each partial result is joined, sent to two workers and drawn, which takes time from the count. */
const PARTIAL_INTERVAL_MS = { first: 4000, longest: 12_000 };
/** A partial result takes about this long to be drawn. */
const SOON_MS = 1500;
/** With no more partitions than this for each worker, a count may well end before it is worth a partial result. */
const FEW_PARTITIONS = 16;
/** More rows would hardly move the figures, and each copy of them stays in memory for a while. */
const MAX_PARTIAL_ROWS = 1_000_000;

/** A template's steps are bounded, but one step can be slow, as can a tokenizer's own regular expressions. */
const WATCHDOG = {
  silenceMs: 120_000,
  error: { reason: 'One row has taken two minutes, so counting was stopped.', advice: 'Check the chat template.' },
};

/** Whether the count also looks for rows to which `AutoTokenizer` gives other ids than the tokenizer's file does. */
export function comparesFile({ table, tokenizer, recipe }: DraftSetup): boolean {
  const byteCount = table.partitions.reduce((sum, partition) => sum + partition.byteCount, 0);
  return (
    Boolean(tokenizer.info.auto?.changes.length) &&
    (recipe.text.compareFile ?? byteCount <= AUTOMATIC_FILE_COMPARISON_BYTES)
  );
}

/** The text, and the tokens whose positions are kept. */
export function countsKey({ textKey, recipe, settings: { eosToken, startToken, endToken } }: DraftSetup): unknown[] {
  return [textKey, eosToken, startToken, endToken, recipe.text.compareFile];
}

/** The parts that follow one another from the first row. */
function leadingParts(parts: readonly CountedPart[]): CountedPart[] {
  const sorted = parts.toSorted((a, b) => a.rowStart - b.rowStart);
  let rowEnd = 0;
  const gap = sorted.findIndex(({ rowStart, scan }) => rowStart !== rowEnd || void (rowEnd += rowCountOf(scan)));
  return gap < 0 ? sorted : sorted.slice(0, gap);
}

/** How this table is counted: the setup's own, or as much of it as has been indexed. */
function countingOf(context: Context, setup: Setup, table: OpenTable) {
  const { eosId, startId, endId } = setup.rules;
  const input = { ...setup.encoder, marks: { eosId, startId, endId }, comparesFile: comparesFile({ ...setup, table }) };
  const columns = columnsToRead(setup.text);
  // A row reads otherwise once its column's type has been widened.
  const types = columns.map((name) => table.columns.find((column) => column.name === name)?.typeName);
  const watchdog = table.remote ? undefined : WATCHDOG;
  return {
    earlier: countedParts(context, setup.table.key, [input, types]),
    request: { table, label: LABEL, priority: 'background', watchdog, job: tokenJobs.countPartition, input, columns },
  } as const;
}

/** For while the tokenizer loads. A remote table is not opened, since its count may not be wanted. */
export const prepareCount = (table: OpenTable): Task<void> => ({
  key: ['prepare count', table],
  keep: 'never',
  async run({ workers }) {
    workers.pool.prepare(tokenJobs.prepare, { table: table.remote ? undefined : tableRef(table) });
  },
});

/** Counts what it can while the table is being indexed, for `counts` to find. */
const earlyCounts = (setup: Setup): Task<void> => ({
  key: ['early counts', countsKey(setup)],
  keep: 'never',
  run: (outer) =>
    whileIndexing(outer, setup.table, LABEL, async (context, soFar, partition) => {
      const { earlier, request } = countingOf(context, setup, soFar);
      if (earlier.get(partition)) return;
      await scanTable(context, {
        ...request,
        quiet: true,
        partitions: [partition],
        onResult: (counted) => earlier.set(partition, { ...counted, rowStart: partition.rowStart }),
      });
    }),
});

/** The same for those who wait for the indexed table before they ask for its counts. Steps need all of it. */
export const countAhead = (work: Work): Task<void> => ({
  async run(context) {
    if (!work.tokenizer || work.recipe.steps.some(({ off }) => !off)) return;
    const table = await context.need(firstRows(work));
    await context.need(earlyCounts(await setupSoFar(context, { ...work, table })));
  },
});

/** Encodes every row once. Every figure derives from this, so that a new length needs no new encoding. */
export const counts = (setup: Setup): Task<Counts, PartialCounts> => ({
  key: ['counts', countsKey(setup)],
  keep: 'stored',
  async run(context) {
    const [table] = await Promise.all([context.need(indexed(setup.table)), context.need(earlyCounts(setup))]);
    const partitions = table.partitions.filter(({ rowStart, rowEnd }) => rowEnd > rowStart);
    const { earlier, request } = countingOf(context, setup, table);
    const known = partitions.map((partition) => earlier.get(partition));
    const bulk = emptyBulk(table.rowCount, documentsPerRow(setup.text));
    const parts: CountedPart[] = [];
    function add(counted: CountedPart, partition: Partition): void {
      const part = placePart(bulk, counted);
      earlier.set(partition, part);
      parts.push(part);
    }
    known.forEach((part, at) => part && add(part, partitions[at]!));
    const join = (leading: CountedPart[], joined?: Bulk) =>
      concatScans(
        leading.map((part) => part.scan),
        documentsPerRow(setup.text),
        joined,
      );
    let shown: TokenScan | undefined;
    const isLong = partitions.length - parts.length > FEW_PARTITIONS * context.workers.pool.size;
    let intervalMs = PARTIAL_INTERVAL_MS.first;
    let dueMs = isLong ? 0 : performance.now() + intervalMs;
    const [startMs, knownCount] = [performance.now(), parts.length];
    const endsSoon = () =>
      ((performance.now() - startMs) * (partitions.length - parts.length)) / (parts.length - knownCount) < SOON_MS;
    await scanTable(context, {
      ...request,
      partitions: partitions.filter((_, at) => !known[at]),
      onResult(counted, partition) {
        add({ ...counted, rowStart: partition.rowStart }, partition);
        if (parts.length === partitions.length) return;
        const leading = performance.now() >= dueMs && !endsSoon() ? leadingParts(parts) : [];
        if (leading.length > 0) {
          shown = join(leading);
          dueMs = rowCountOf(shown) < MAX_PARTIAL_ROWS ? performance.now() + intervalMs : Infinity;
          intervalMs = Math.min(PARTIAL_INTERVAL_MS.longest, 2 * intervalMs);
        }
        context.partial({ parts, rowCount: table.rowCount, scan: shown });
      },
    });
    // The workers' caches make room for the copies that follow.
    if (table.rowCount > MAX_PARTIAL_ROWS) context.workers.pool.release();
    const scan = join(leadingParts(parts), bulk);
    let totalTokens = 0;
    for (let at = 0; at < scan.counts.length; at++) totalTokens += scan.counts[at]!;
    return { scan, hashes: bulk.hashes, totalTokens };
  },
});
