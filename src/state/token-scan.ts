import { create } from 'zustand';
import { describeError, errorDetails, isAbort } from '../lib/errors';
import { FLAG } from '../lib/sequences/flags';
import { concatInts, concatScans, rowCountOf, type TokenScan } from '../lib/sequences/scan';
import { columnsToRead, documentsPerRow } from '../lib/text/text-plan';
import { pool } from '../workers/pool';
import { reportError } from './alerts';
import { whenIndexed } from './dataset';
import { useRecipe } from './recipe';
import { scanTable } from './scan';
import { tokenJobs, type Setup } from './sequences-setup';
import type { TokenColumns } from './token-columns';

/** The count of the open table's tokens, as far as it has come. */
export interface Counts {
  /** The text's key, and the tokens whose positions are kept. */
  key: string;
  /** `counted` has exact counts, and `done` the duplicates too. `stopped` was cancelled or declined, or failed. */
  status: 'counting' | 'counted' | 'done' | 'stopped';
  error?: string;
  /** The rows from the first up to one that has not been counted. */
  scan?: TokenScan;
  countedRows: number;
  totalTokens: number;
  /** Of every row's text, once all are counted. */
  hashes?: Int32Array;
  /** The splits that the rows were compared with. */
  comparedSplits?: string[];
}

export const useCounts = create<{ counts?: Counts }>(() => ({}));

/** Each partial result is joined, sent to two workers and drawn, which takes time from the count itself. */
const PARTIAL_INTERVAL_MS = 2000;

/** A template's steps are bounded, but one step can be slow, as can a tokenizer's own regular expressions. */
const WATCHDOG = {
  silenceMs: 120_000,
  error: { reason: 'One row has taken two minutes, so counting was stopped.', advice: 'Check the chat template.' },
};

export function countsKey({ textKey, rules: { eosId, startId, endId } }: Setup): string {
  return JSON.stringify([textKey, eosId, startId, endId]);
}

export function updateCounts(key: string, patch: Partial<Counts>): void {
  useCounts.setState(({ counts }) => (counts?.key === key ? { counts: { ...counts, ...patch } } : {}));
}

/** The scan with its duplicates marked, and the rows whose hashes are among `others`. */
export async function withRepeats(
  scan: TokenScan,
  hashes: Int32Array,
  others: Int32Array,
  signal: AbortSignal,
): Promise<TokenScan> {
  const byRow = await pool.run(tokenJobs.repeats, { hashes, others }, { signal });
  const flags = scan.flags.map(
    (own, at) => (own & ~(FLAG.duplicate | FLAG.overlap)) | byRow[Math.floor(at / scan.documentsPerRow)]!,
  );
  return { ...scan, flags };
}

async function count(setup: Setup, columns: TokenColumns, signal: AbortSignal): Promise<void> {
  const key = countsKey(setup);
  const { eosId, startId, endId } = setup.rules;
  const table = await whenIndexed(signal);
  const waiting = new Map<number, { scan: TokenScan; hashes: Int32Array }>();
  const leading: { scan: TokenScan; hashes: Int32Array }[] = [];
  const join = () =>
    concatScans(
      leading.map((part) => part.scan),
      documentsPerRow(setup.text),
    );
  let [countedRows, totalTokens, leadingRows, shownMs] = [0, 0, 0, -Infinity];
  await scanTable({
    table,
    signal,
    label: 'Counting tokens',
    priority: 'background',
    watchdog: table.remote ? undefined : WATCHDOG,
    job: tokenJobs.countPartition,
    input: { ...setup.encoder, marks: { eosId, startId, endId } },
    columns: columnsToRead(setup.text),
    partitions: table.partitions.filter(({ rowStart, rowEnd }) => rowEnd > rowStart),
    onResult(part, { rowStart }) {
      countedRows += rowCountOf(part.scan);
      totalTokens = part.scan.counts.reduce((sum, tokens) => sum + tokens, totalTokens);
      columns.fill(part.scan, rowStart);
      columns.publish(table.rowCount);
      waiting.set(rowStart, part);
      for (let next; (next = waiting.get(leadingRows)); leadingRows += rowCountOf(next.scan)) leading.push(next);
      const due = leadingRows > 0 && countedRows < table.rowCount && performance.now() - shownMs > PARTIAL_INTERVAL_MS;
      updateCounts(key, { countedRows, totalTokens, ...(due && { scan: join() }) });
      if (due) shownMs = performance.now();
    },
  });
  const [scan, hashes] = [join(), concatInts(leading.map((part) => part.hashes))];
  columns.publish(table.rowCount, true);
  updateCounts(key, { status: 'counted', scan, hashes });
  updateCounts(key, { status: 'done', scan: await withRepeats(scan, hashes, new Int32Array(), signal) });
}

/** Counts every row's tokens into `useCounts` and the grid's columns. `retry` is offered if it fails. */
export function runCount(setup: Setup, columns: TokenColumns, signal: AbortSignal, retry: () => void): void {
  const key = countsKey(setup);
  useCounts.setState({ counts: { key, status: 'counting', countedRows: 0, totalTokens: 0 } });
  count(setup, columns, signal).catch((error: unknown) => {
    if (signal.aborted) return;
    updateCounts(key, { status: 'stopped', error: isAbort(error) ? undefined : describeError(errorDetails(error)) });
    // Batches shows it in place.
    if (useRecipe.getState().view.name !== 'batches') reportError(error, {}, { label: 'Count again', run: retry });
  });
}
