// One Chromium worker against one native thread. Neither side is timed while it parses the corpus's JSON. Memory is the
// growth of the process's peak, which for ours includes that parsing, and for a peer does not.
import { statSync } from 'node:fs';
import { formatBytes, formatCount } from '../../src/lib/format';
import type { TrainingSettings } from '../../src/lib/recipe/training';
import { resolveTraining } from '../../src/lib/training/options';
import { python } from '../../testing/python';
import { benchmarkCorpus } from '../corpus';
import { withApp, withWorkerModule } from '../support/browser';
import { medianRound, type Figure } from '../support/figures';
import { largeCorpus, smallCorpus } from '../training/corpora';
import type { TrainingResult } from '../training/worker';

type Settings = Partial<TrainingSettings>;

interface Run extends TrainingResult {
  name: string;
  addedBytes: number;
}

const ONE_THREAD = { RAYON_NUM_THREADS: '1', TOKENIZERS_PARALLELISM: 'false' };

const formatSeconds = (seconds: number) => `${Number(seconds.toPrecision(3))} s`;

/** In a browser of its own, so that no earlier run has warmed it or raised its peak. */
function runOurs(settings: Settings, corpus: string): Promise<Run> {
  return withWorkerModule('bench/training/worker.ts', async ({ call, memory }) => {
    const before = memory();
    const result = await call<TrainingResult>('timeTraining', settings, [corpus]);
    return { ...result, name: 'Batchglass', addedBytes: memory().peakBytes - before.bytes };
  });
}

function runPeer(peer: string, settings: Settings, corpus: string): Promise<Run> {
  return python('training/time_peer.py', {
    input: { peer, options: resolveTraining(settings), corpus },
    env: ONE_THREAD,
  });
}

function compare(name: string, measure: 'seconds' | 'addedBytes', ours: Run, peer: Run, leastRatio?: number): Figure {
  const format = measure === 'seconds' ? formatSeconds : formatBytes;
  const ratio = peer[measure] / ours[measure];
  const figure = { name, ours: format(ours[measure]), peer: `${peer.name}: ${format(peer[measure])}`, ratio };
  return leastRatio ? { ...figure, target: `≥ ${leastRatio}×`, met: ratio >= leastRatio } : figure;
}

function sameTokens(name: string, ours: Run, peer: Run): Figure {
  const sameCount = ours.tokens.filter((token, id) => token === peer.tokens[id]).length;
  const met = sameCount === ours.tokens.length && sameCount === peer.tokens.length;
  const describe = `${peer.name}: ${formatCount(peer.tokens.length)} tokens`;
  return { name, ours: `${formatCount(sameCount)} with the same id`, peer: describe, target: 'all', met };
}

async function bpeFigures(corpus: string): Promise<Figure[]> {
  const settings = { vocabSize: 32_000 };
  const [ours, reference] = [await runOurs(settings, corpus), await runPeer('tokenizers', settings, corpus)];
  const figures = [
    compare('Byte-level BPE, 32k: time', 'seconds', ours, reference, 12),
    compare('Byte-level BPE, 32k: memory', 'addedBytes', ours, reference, 2),
    sameTokens('Byte-level BPE, 32k: vocabulary', ours, reference),
  ];
  for (const name of ['rustbpe', 'gigabpe']) {
    const peer = await runPeer(name, settings, corpus);
    figures.push(
      compare('Byte-level BPE, 32k: time', 'seconds', ours, peer),
      compare('Byte-level BPE, 32k: memory', 'addedBytes', ours, peer),
    );
  }
  return figures;
}

async function sentencePieceFigures(corpus: string): Promise<Figure[]> {
  const race = async (settings: Settings, path: string) =>
    [await runOurs(settings, path), await runPeer('sentencepiece', settings, path)] as const;
  const small = await smallCorpus();
  const { runs: word, spread } = await medianRound(async () => {
    const runs = await race({ model: 'sentencepiece-word', vocabSize: 900_000 }, corpus);
    return { runs, ratio: runs[1].seconds / runs[0].seconds };
  });
  const bpe = await race({ model: 'sentencepiece-bpe', vocabSize: 32_000 }, small);
  const unigram = await race({ model: 'sentencepiece-unigram', vocabSize: 16_000 }, small);
  return [
    compare(`SentencePiece word, 900k: time (${spread})`, 'seconds', ...word, 2),
    sameTokens('SentencePiece word, 900k: pieces', ...word),
    compare('SentencePiece bpe, 32k, on 1/11 of the corpus: time', 'seconds', ...bpe, 2),
    compare('SentencePiece unigram, 16k, on 1/11 of the corpus: time', 'seconds', ...unigram, 1),
  ];
}

/** In the app, as a user would: from opening the file until the tokenizer can be downloaded. */
async function largeCorpusFigure(): Promise<Figure> {
  const path = await largeCorpus();
  return withApp(async ({ page, url, memory }) => {
    await page.goto(new URL('?view=train&vocab=32000&column=text', url).href);
    const startMs = performance.now();
    await page.getByLabel('Open files').setInputFiles(path);
    await page.getByRole('button', { name: 'Train', exact: true }).click();
    const alert = page.getByRole('alert').filter({ hasText: /\S/ });
    await page.getByRole('button', { name: 'Download tokenizer.json', disabled: false }).or(alert).first().waitFor();
    const seconds = (performance.now() - startMs) / 1000;
    const [failure] = await alert.allTextContents();
    return {
      name: `Byte-level BPE, 32k, on a ${formatBytes(statSync(path).size)} file, in the app`,
      ours: failure ?? `${formatSeconds(seconds)}, ${formatBytes(memory().peakBytes)} at the tab's peak`,
      target: 'trains',
      met: failure === undefined,
    };
  });
}

export default async function training(): Promise<Figure[]> {
  const corpus = await benchmarkCorpus();
  return [...(await bpeFigures(corpus)), ...(await sentencePieceFigures(corpus)), await largeCorpusFigure()];
}
