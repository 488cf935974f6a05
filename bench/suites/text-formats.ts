// In the app, from picking a JSON Lines file to its first rows, and to its final row count.
import { createReadStream, createWriteStream, existsSync, renameSync, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { formatBytes } from '../../src/lib/format';
import { benchmarkCorpus } from '../corpus';
import { withApp } from '../support/browser';
import type { Figure } from '../support/figures';
import { largeCorpus } from '../training/corpora';

/** How far "about the same" may be from equal. */
const TOLERANCE = 1.5;

async function gzipped(path: string): Promise<string> {
  const target = `${path}.gz`;
  if (existsSync(target)) return target;
  await pipeline(createReadStream(path), createGzip(), createWriteStream(`${target}.part`));
  renameSync(`${target}.part`, target);
  return target;
}

function open(path: string) {
  return withApp(async ({ page, memory }) => {
    const startMs = performance.now();
    await page.getByLabel('Open files', { exact: true }).setInputFiles(path);
    await page.locator('[aria-rowindex="2"] [data-column="text"]').filter({ hasText: /\w/ }).waitFor();
    const firstRowsMs = performance.now() - startMs;
    await page.locator('[role="grid"]:not([aria-rowcount="-1"])').waitFor();
    const seconds = (performance.now() - startMs) / 1000;
    return { firstRowsMs, seconds, peakBytes: memory().peakBytes };
  });
}

export default async function textFormats(): Promise<Figure[]> {
  const [smallPath, largePath] = [await benchmarkCorpus(), await largeCorpus()];
  const [smallBytes, largeBytes] = [statSync(smallPath).size, statSync(largePath).size];
  const [small, large, zipped] = [await open(smallPath), await open(largePath), await open(await gzipped(smallPath))];
  const scaling = (what: string, key: 'firstRowsMs' | 'peakBytes', format: (value: number) => string): Figure => ({
    name: `JSON Lines, ${formatBytes(smallBytes)} then ${formatBytes(largeBytes)}: ${what}`,
    ours: `${format(small[key])}, then ${format(large[key])}`,
    target: `within ${TOLERANCE}×`,
    met: large[key] <= TOLERANCE * small[key],
  });
  return [
    scaling('first rows', 'firstRowsMs', (ms) => `${Math.round(ms)} ms`),
    scaling('the tab’s peak memory', 'peakBytes', formatBytes),
    {
      name: `JSON Lines, ${formatBytes(largeBytes)}: counting rows`,
      ours: `${formatBytes(largeBytes / large.seconds)}/s`,
    },
    {
      name: `JSON Lines, ${formatBytes(smallBytes)} in gzip: counting rows`,
      ours: `${formatBytes(smallBytes / zipped.seconds)}/s of text`,
    },
  ];
}
