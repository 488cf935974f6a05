import type { Page } from '@playwright/test';
import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { formatBytes, formatCount, formatDuration, formatPercent } from '../../src/lib/format';
import { python } from '../../testing/python';
import type { Opening, Scan } from '../evals/worker';
import { withApp, withWorkerModule } from '../support/browser';
import type { Figure } from '../support/figures';

const FOLDER = resolve('.cache/bench/evals');
const LARGE = join(FOLDER, 'large.eval');
const LARGE_SAMPLES = 10_000;
const FOLDER_ROWS = 200 * 5;
const MAX_FIRST_SHARE = 0.05;
/** Half of what the log inflates to, so a reader that kept its samples could not pass. */
const MAX_GROWTH_BYTES = 500e6;

interface Peer {
  version: string;
  samples: number;
  seconds: number;
  peakBytes: number;
}

async function timed(work: () => Promise<unknown>): Promise<string> {
  const startMs = performance.now();
  await work();
  return formatDuration((performance.now() - startMs) / 1000);
}

const rowsShown = (page: Page, rowCount?: number) =>
  page
    .locator(
      `[role="grid"]${rowCount ? `[aria-rowcount="${rowCount + 1}"]` : ''} [aria-rowindex="2"] [data-column="input"]`,
    )
    .filter({ hasText: /\w/ })
    .waitFor();

async function scoresShown(page: Page): Promise<void> {
  await page.getByRole('tab', { name: 'Evals' }).click();
  await page.getByRole('region', { name: 'Outcomes' }).waitFor();
}

async function readerFigures(): Promise<Figure[]> {
  const [opening, scan, growthBytes] = await withWorkerModule('bench/evals/worker.ts', async ({ call, memory }) => {
    const before = memory();
    const scanned = await call<Scan>('scan', null, [LARGE]);
    const growth = memory().peakBytes - before.bytes;
    return [await call<Opening>('open', null, [LARGE]), scanned, growth] as const;
  });
  if (scan.rowCount !== LARGE_SAMPLES) throw new Error(`The scan read ${scan.rowCount} sound rows.`);
  // Inspect keeps every sample in memory, and takes minutes over the whole log. A tenth of it can only flatter it.
  const peer = await python<Peer>('evals/bench_logs.py', { args: ['read', join(FOLDER, 'tenth.eval')] });
  const peerName = `read_eval_log ${peer.version}, on ${formatCount(peer.samples)} of the samples`;
  const [rate, peerRate] = [scan.rowCount / scan.seconds, peer.samples / peer.seconds];
  return [
    {
      name: `Read for the first rows of a log of 10,000 samples (${formatBytes(statSync(LARGE).size)}, 1 GB inflated)`,
      ours: `${formatPercent(opening.firstRowsShare)} (${formatPercent(opening.indexedShare)} once indexed)`,
      target: `under ${formatPercent(MAX_FIRST_SHARE)}`,
      met: opening.firstRowsShare < MAX_FIRST_SHARE,
    },
    {
      name: 'Scan of every column of that log, one worker',
      ours: `${formatCount(Math.round(rate))} samples/s`,
      peer: `${peerName}: ${formatCount(Math.round(peerRate))} samples/s`,
      ratio: rate / peerRate,
      target: '1×',
      met: rate >= peerRate,
    },
    {
      name: 'Peak memory added by that scan',
      ours: formatBytes(growthBytes),
      peer: `${peerName}: ${formatBytes(peer.peakBytes)} in all`,
      target: `under ${formatBytes(MAX_GROWTH_BYTES)}`,
      met: growthBytes < MAX_GROWTH_BYTES,
    },
  ];
}

async function pageFigures(): Promise<Figure[]> {
  const large = await withApp(async ({ page, memory }) => {
    const first = await timed(() =>
      Promise.all([page.getByLabel('Open files', { exact: true }).setInputFiles(LARGE), rowsShown(page)]),
    );
    const scores = await timed(() => scoresShown(page));
    return [
      { name: 'That log in the page: first rows', ours: first },
      {
        name: 'Then the Evals view, on all rows',
        ours: `${scores}, page at most ${formatBytes(memory().peakBytes)}`,
      },
    ];
  });
  const folder = await withApp(async ({ page }) => {
    const input = page.getByLabel('Open folder', { exact: true });
    const rows = await timed(() =>
      Promise.all([input.setInputFiles(join(FOLDER, 'folder')), rowsShown(page, FOLDER_ROWS)]),
    );
    const ours = `${rows}, and ${await timed(() => scoresShown(page))} more for the Evals view`;
    return { name: 'A folder of 200 logs, all rows counted', ours, target: 'opens', met: true };
  });
  return [...large, folder];
}

export default async function evals(): Promise<Figure[]> {
  if (!existsSync(LARGE)) await python('evals/bench_logs.py', { args: ['write', FOLDER] });
  return [...(await readerFigures()), ...(await pageFigures())];
}
