import { statSync } from 'node:fs';
import { formatBytes, formatCount, formatDuration } from '../../src/lib/format';
import { python } from '../../testing/python';
import { realTokenizerFolder } from '../../testing/real-tokenizers';
import { benchFile, prepareFiles, type BenchFiles } from '../sequences/files';
import { timeCount, timeLengths, waitUntilSettled } from '../sequences/page';
import { withApp } from '../support/browser';
import { median, type Figure } from '../support/figures';

const TARGET_RATIO = 10;
const TARGET_REDRAW_MS = 50;
const DRAG_STEPS = 30;

const runPeer = (...args: [path: string, folder: string, column: string]) =>
  python<{ name: string; seconds: number; total: number }>('sequences/bench_peer.py', {
    args,
    env: { TOKENIZERS_PARALLELISM: 'false' },
  });

const steps = (first: number, step: number): number[] =>
  Array.from({ length: DRAG_STEPS }, (_, at) => first + at * step);

function redrawFigure(name: string, timesMs: number[], hasTarget = true): Figure {
  const ours = `${median(timesMs).toFixed(0)} ms (slowest of ${timesMs.length}: ${Math.max(...timesMs).toFixed(0)} ms)`;
  return {
    name,
    ours,
    ...(hasTarget && { target: `median ≤ ${TARGET_REDRAW_MS} ms`, met: median(timesMs) <= TARGET_REDRAW_MS }),
  };
}

function checkTotal(ours: number, theirs: number): void {
  if (ours !== theirs) throw new Error(`The page counted ${ours} tokens, and the peer ${theirs}.`);
}

/** The peer would take minutes over the whole file, so it counts one copy of the corpus unless BATCHGLASS_BENCH_WHOLE is set. */
async function plainText({ copies, textBytes }: BenchFiles, gpt2: string): Promise<Figure[]> {
  const { ours, drag } = await withApp(async ({ page }) => {
    const counted = await timeCount(page, gpt2, benchFile('text'));
    await page.getByLabel('Batch size').fill('64');
    await page.getByLabel('Length', { exact: true }).fill('8192');
    return { ours: counted, drag: await timeLengths(page, steps(8193, 1)) };
  });
  const scale = process.env.BATCHGLASS_BENCH_WHOLE ? 1 : copies;
  const peer = await runPeer(benchFile(scale === 1 ? 'text' : 'one-copy'), gpt2, 'text');
  checkTotal(ours.total, peer.total * scale);
  const ratio = (peer.seconds * scale) / ours.seconds;
  const scaled = scale === 1 ? '' : ` (${scale} × ${formatDuration(peer.seconds)} for one copy)`;
  return [
    {
      name: `GPT-2 total of a ${formatBytes(statSync(benchFile('text')).size)} Parquet file: the corpus ${copies} times, ${formatBytes(textBytes)} of text`,
      ours: formatDuration(ours.seconds),
      peer: `${peer.name}: ${Math.round(peer.seconds * scale)} s${scaled}`,
      ratio,
      target: `≥ ${TARGET_RATIO}×`,
      met: ratio >= TARGET_RATIO,
    },
    redrawFigure('A new length at 64 × 8,192: matrix and figures', drag.bothMs, false),
  ];
}

async function chat({ conversations }: BenchFiles): Promise<Figure> {
  const qwen = await realTokenizerFolder('qwen3');
  const ours = await withApp(({ page }) => timeCount(page, qwen, benchFile('chat')));
  const peer = await runPeer(benchFile('chat'), qwen, 'messages');
  checkTotal(ours.total, peer.total);
  return {
    name: `Qwen 3 total of ${formatCount(conversations)} conversations, through its template`,
    ours: `${formatDuration(ours.seconds)}, with masks and findings`,
    peer: `${peer.name}: ${formatDuration(peer.seconds)}, ids only`,
    ratio: peer.seconds / ours.seconds,
  };
}

function millionRows(gpt2: string): Promise<Figure[]> {
  return withApp(async ({ page }) => {
    await timeCount(page, gpt2, benchFile('short'));
    await waitUntilSettled(page);
    const truncated = await timeLengths(page, steps(8, 2));
    await page.getByLabel('Strategy', { exact: true }).selectOption('bfd');
    const packed = await timeLengths(page, steps(200, 2));
    return [
      redrawFigure('A new length over 1,000,000 rows: matrix and figures', truncated.bothMs),
      redrawFigure('The same with best-fit packing: matrix', packed.matrixMs),
      redrawFigure('The same with best-fit packing: figures', packed.bothMs, false),
    ];
  });
}

export default async function sequences(): Promise<Figure[]> {
  const [files, gpt2] = [await prepareFiles(), await realTokenizerFolder('gpt2')];
  return [...(await plainText(files, gpt2)), await chat(files), ...(await millionRows(gpt2))];
}
