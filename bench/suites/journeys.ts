// Whole waits, as a user has them, in turns with the release and with the fastest peer on the same cores.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { formatBytes, formatCount } from '../../src/lib/format';
import { batchglass } from '../../testing/command';
import { python } from '../../testing/python';
import { realTokenizerFolder, type RealTokenizerName } from '../../testing/real-tokenizers';
import { journeyFile } from '../journeys/files';
import { timeFirstIds, timeTotal, visit } from '../journeys/link';
import { timeTraining, whenShown, withPicked } from '../journeys/page';
import { against, formatSeconds, inTurns, type Timing } from '../journeys/race';
import { releaseApp } from '../journeys/release';
import { exactFigure, type Setting, totalOf } from '../journeys/setting';
import { timeExport } from '../query/drive';
import { waitUntilSettled } from '../sequences/page';
import type { BenchPage } from '../support/browser';
import type { Figure } from '../support/figures';
import type { Suite } from '../support/parts';
import { scaled } from '../support/scale';

const VOCAB_SIZE = 32_000;
const BEST_FIT = { view: 'batches', 'sequences.strategy': 'bfd', 'sequences.padToken': '<|endoftext|>' };
const ONE_THREAD = { RAYON_NUM_THREADS: '1', TOKENIZERS_PARALLELISM: 'false' };

const sizeOf = (path: string): string => formatBytes(statSync(path).size);
const peer = (args: [peer: string, path: string, tokenizer: string], env = {}) =>
  python<Timing>('journeys/bench_peer.py', { args, env });

const timeLink = (setting: Setting) => visit(setting, timeTotal);

/** The same wait in our page and in the release's. */
function bothPages<Result extends Timing>(setting: Setting, time: (setting: Setting) => Promise<Result>) {
  const appFolder = releaseApp();
  return { ours: () => time(setting), release: () => time({ ...setting, appFolder }) };
}

async function gpt2Total(name: string, path: string, leastRatio?: number): Promise<Figure[]> {
  const folder = await realTokenizerFolder('gpt2');
  const { ours, release, gigatoken, command } = await inTurns({
    ...bothPages({ path, tokenizer: 'gpt2' }, timeLink),
    command: () => timeCheck(path, folder),
    gigatoken: () => peer(['gigatoken', path, folder]),
  });
  return [
    against(`Link to exact total, GPT-2: ${name}`, ours, release, leastRatio),
    against('', ours, gigatoken),
    against('The same by `batchglass check`', command, { ...ours, name: 'The page' }, 1),
  ];
}

async function gpt2(): Promise<Figure[]> {
  const path = await journeyFile('repeated', scaled(300e6));
  return gpt2Total(`${sizeOf(path)} of Parquet that repeats the corpus`, path, 2);
}

async function lines(): Promise<Figure[]> {
  const path = await journeyFile('repeated-lines', scaled(300e6));
  return gpt2Total(`${sizeOf(path)} of JSON Lines that repeat the corpus`, path);
}

async function distinct(): Promise<Figure[]> {
  const textBytes = scaled(85e6);
  return gpt2Total(`${formatBytes(textBytes)} of text that does not repeat`, await journeyFile('distinct', textBytes));
}

async function timeCheck(path: string, folder: string): Promise<Timing> {
  const settings = ['--set', `tokenizer=${join(folder, 'tokenizer.json')}`, '--json', '--fail-on', 'never'];
  const startMs = performance.now();
  const { code, stdout, stderr } = await batchglass('.', ['check', path, ...settings]);
  if (code !== 0) throw new Error(stderr);
  const { totalTokens } = JSON.parse(stdout) as { totalTokens: number };
  return { seconds: (performance.now() - startMs) / 1000, total: totalTokens };
}

async function check(): Promise<Figure[]> {
  const [path, folder] = [await journeyFile('repeated', scaled(1e9)), await realTokenizerFolder('gpt2')];
  const { ours, gigatoken } = await inTurns({
    ours: () => timeCheck(path, folder),
    gigatoken: () => peer(['gigatoken', path, folder]),
  });
  return [against(`\`batchglass check\`, GPT-2: ${sizeOf(path)} of Parquet`, ours, gigatoken, 1 / 1.5)];
}

async function llama3(): Promise<Figure[]> {
  const textBytes = scaled(30e6);
  const [path, folder] = [await journeyFile('distinct', textBytes), await realTokenizerFolder('llama3')];
  const { ours, release, tokenizers, gigatoken } = await inTurns({
    ...bothPages({ path, tokenizer: 'llama3' }, timeLink),
    tokenizers: () => peer(['encoding', path, folder], ONE_THREAD),
    gigatoken: () => peer(['gigatoken', path, folder]),
  });
  const name = `Link to exact total, Llama 3: ${formatBytes(textBytes)} of text that does not repeat`;
  const oneThread = { ...tokenizers, name: `${tokenizers.name}, one thread, encoding alone` };
  return [against(name, ours, oneThread, 5), against('', ours, release), against('', ours, gigatoken)];
}

async function chats(): Promise<Figure[]> {
  const count = scaled(20_000);
  const [path, folder] = [await journeyFile('chats', count), await realTokenizerFolder('qwen3')];
  const { ours, release, template } = await inTurns({
    ...bothPages({ path, tokenizer: 'qwen3' }, timeLink),
    template: () => peer(['template', path, folder]),
  });
  const name = `Link to exact total, Qwen 3: ${formatCount(count)} chats, with masks and findings`;
  const batched = { ...template, name: `${template.name}, one batched call, ids alone` };
  return [against(name, ours, release, 4), against('', ours, batched, 4)];
}

async function training(): Promise<Figure[]> {
  const textBytes = scaled(30e6);
  const path = await journeyFile('distinct', textBytes);
  const { ours, release, tokenizers } = await inTurns({
    ...bothPages({ path }, (setting) =>
      withPicked(setting, { view: 'train', vocab: String(VOCAB_SIZE), column: 'text' }, timeTraining),
    ),
    tokenizers: () => peer(['training', path, String(VOCAB_SIZE)], ONE_THREAD),
  });
  const name = `Click to a downloadable 32k BPE: ${formatBytes(textBytes)} of text`;
  return [
    against(name, ours, { ...tokenizers, name: `${tokenizers.name}, one thread` }, 8),
    against('', ours, release),
  ];
}

async function usedBefore(name: string, tokenizer: RealTokenizerName): Promise<Figure> {
  const again = (setting: Setting) =>
    visit(setting, async (opened) => {
      await timeFirstIds(opened);
      return timeFirstIds(opened);
    });
  const { ours, release } = await inTurns(bothPages({ tokenizer }, again));
  return against(`Link to the first ids: ${name}, used before`, ours, release, 5);
}

const ready = async (): Promise<Figure[]> => [
  await usedBefore('Gemma 3', 'gemma3'),
  await usedBefore('gpt-oss', 'gpt-oss'),
];

/** A page that counts again says so in its status bar. */
const WATCH_COUNTING = `new MutationObserver(() => {
  globalThis.counted ||= document.body?.textContent.includes('Counting tokens');
}).observe(document, { subtree: true, childList: true, characterData: true })`;

async function reload(): Promise<Figure[]> {
  const path = await journeyFile('repeated', scaled(300e6));
  const again = (setting: Setting) =>
    visit(setting, async (opened) => {
      await timeTotal(opened);
      await opened.page.evaluateOnNewDocument(WATCH_COUNTING);
      return { ...(await timeTotal(opened)), counted: Boolean(await opened.page.evaluate('globalThis.counted')) };
    });
  const { ours, release } = await inTurns(bothPages({ path, tokenizer: 'gpt2' }, again), 1);
  const figure = against(`Reload to exact total, GPT-2: ${sizeOf(path)} of Parquet`, ours, release);
  return [{ ...figure, target: 'encodes nothing again', met: !ours.counted }];
}

/** Counts and packs the short rows in both pages, and then does `then`. */
async function onShortRows<Result extends Timing>(rowCount: number, then: (app: BenchPage) => Promise<Result>) {
  const journey = (setting: Setting) =>
    withPicked(setting, BEST_FIT, async (app) => {
      const { total } = totalOf(await whenShown(app.page, exactFigure('Total tokens')));
      await whenShown(app.page, exactFigure('Rows cut'));
      await waitUntilSettled(app.page);
      return { ...(await then(app)), total };
    });
  const sides = bothPages({ path: await journeyFile('short', rowCount), tokenizer: 'gpt2' }, journey);
  return { name: `${formatCount(rowCount)} short rows`, ...(await inTurns(sides, 1)) };
}

async function rows(): Promise<Figure[]> {
  const { name, ours, release } = await onShortRows(scaled(10_000_000), async ({ page, memory }) => {
    const [seconds, { peakBytes }] = [await page.evaluate(() => performance.now() / 1000), memory()];
    await page.getByRole('tab', { name: 'Rows' }).click();
    return { seconds, peakBytes, exported: await timeExport(page, 'Parquet') };
  });
  const ratio = release.peakBytes / ours.peakBytes;
  return [
    {
      name: `${name}: memory for the count, findings and best fit`,
      ours: `${formatBytes(ours.peakBytes)}, in ${formatSeconds(ours.seconds)}`,
      peer: `The release: ${formatBytes(release.peakBytes)}, in ${formatSeconds(release.seconds)}`,
      ratio,
      target: '≥ 2×',
      met: ratio >= 2,
    },
    against(`${name}: exporting them as Parquet`, ours.exported, release.exported, 2),
  ];
}

/** A tenth of the rows, because the release takes many minutes over all of them. */
async function sequences(): Promise<Figure[]> {
  const { name, ours, release } = await onShortRows(scaled(1_000_000), ({ page }) =>
    timeExport(page, 'Parquet', 'sequences'),
  );
  return [against(`${name}: exporting their packed sequences as Parquet`, ours, release, 2)];
}

export default {
  gpt2,
  lines,
  distinct,
  check,
  llama3,
  chats,
  training,
  ready,
  reload,
  rows,
  sequences,
} satisfies Suite;
