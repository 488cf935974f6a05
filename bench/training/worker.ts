// Runs in a Chromium worker.
import type { TrainingSettings } from '../../src/lib/recipe/training';
import { decodeUtf8, toTextBatch, type TextBatch } from '../../src/lib/text/text-batch';
import { openWordCounter } from '../../src/lib/training/count';
import { exportTokenizer } from '../../src/lib/training/export/files';
import { resolveTraining } from '../../src/lib/training/options';
import { train } from '../../src/lib/training/train';

const CHUNK_BYTES = 4e6;
const NEWLINE = 0x0a;

export interface TrainingResult {
  seconds: number;
  tokens: string[];
}

async function readTexts(file: Blob): Promise<TextBatch[]> {
  const batches: TextBatch[] = [];
  for (let start = 0; start < file.size;) {
    const chunk = new Uint8Array(await file.slice(start, start + CHUNK_BYTES).arrayBuffer());
    const end = chunk.lastIndexOf(NEWLINE);
    const lines = decodeUtf8(chunk.subarray(0, end < 0 ? undefined : end)).split('\n');
    batches.push(toTextBatch(lines.map((line) => (JSON.parse(line) as { text: string }).text)));
    start += end < 0 ? chunk.length : end + 1;
  }
  return batches;
}

/** Timed from texts in memory to finished files, with the compiling of the WASM modules included. */
export async function timeTraining(settings: Partial<TrainingSettings>, [file]: File[]): Promise<TrainingResult> {
  const batches = await readTexts(file!);
  const startMs = performance.now();
  const options = resolveTraining(settings);
  const counter = await openWordCounter(options);
  for (const batch of batches) counter.add(batch);
  const model = await train(counter.finish(), options);
  await exportTokenizer(model, { name: 'benchmark' });
  return { seconds: (performance.now() - startMs) / 1000, tokens: model.tokens };
}
