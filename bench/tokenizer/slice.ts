import { readFileSync } from 'node:fs';
import { benchmarkCorpus } from '../corpus';

/** Every `stride`th document of the benchmark corpus, so that a slice has all its languages. */
export async function corpusSlice(stride: number): Promise<string[]> {
  const bytes = readFileSync(await benchmarkCorpus());
  const texts: string[] = [];
  for (let start = 0, line = 0; start < bytes.length; line++) {
    const end = bytes.indexOf('\n', start) + 1 || bytes.length;
    if (line % stride === 0) texts.push((JSON.parse(bytes.toString('utf8', start, end)) as { text: string }).text);
    start = end;
  }
  return texts;
}
