import { existsSync, readFileSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname, parse, resolve } from 'node:path';
import { rowHash } from '../../src/lib/random';
import { benchmarkCorpus } from '../corpus';

const LARGE_CORPUS_BYTES = 1e9;
/** In each repeat of the corpus, one long word in this many is respelled, so that distinct words keep coming. */
const RESPELLING_INTERVAL = 20;

export async function benchmarkTexts(): Promise<string[]> {
  const lines = readFileSync(await benchmarkCorpus(), 'utf8')
    .trimEnd()
    .split('\n');
  return lines.map((line) => (JSON.parse(line) as { text: string }).text);
}

async function cached(suffix: string, texts: (corpus: string[]) => Iterable<string>): Promise<string> {
  const name = `${parse(await benchmarkCorpus()).name}-${suffix}.jsonl`;
  const path = resolve(import.meta.dirname, '../../.cache/bench', name);
  if (existsSync(path)) return path;
  const corpus = await benchmarkTexts();
  function* lines() {
    for (const text of texts(corpus)) yield `${JSON.stringify({ text })}\n`;
  }
  await mkdir(dirname(path), { recursive: true });
  await writeFile(`${path}.partial`, lines());
  await rename(`${path}.partial`, path);
  return path;
}

/** Every 11th document, about 8 MB, for the references that take minutes on the whole. */
export const smallCorpus = () => cached('small', (corpus) => corpus.filter((_, index) => index % 11 === 0));

/** 1 GB of text: the corpus over and over, with new words each time. */
export const largeCorpus = () =>
  cached('1gb', function* (corpus) {
    let [byteCount, wordCount] = [0, 0];
    const respell = (word: string) =>
      ++wordCount % RESPELLING_INTERVAL
        ? word
        : word + (rowHash(0, wordCount) % 36 ** 2).toString(36).replace(/\d/g, 'e');
    for (let index = 0; byteCount < LARGE_CORPUS_BYTES; index++) {
      const original = corpus[index % corpus.length]!;
      const text = index < corpus.length ? original : original.replace(/[a-z]{6,}/g, respell);
      byteCount += Buffer.byteLength(text);
      yield text;
    }
  });
