import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { python } from '../../testing/python';
import { benchmarkCorpus } from '../corpus';

const FOLDER = resolve('.cache/bench/sequences');

export interface BenchFiles {
  /** `text` holds the corpus this many times, and `one-copy` once. */
  copies: number;
  textBytes: number;
  conversations: number;
}

export const benchFile = (name: 'text' | 'one-copy' | 'short' | 'chat'): string => join(FOLDER, `${name}.parquet`);

/** Writes the files on first use. */
export async function prepareFiles(): Promise<BenchFiles> {
  const note = join(FOLDER, 'files.json');
  if (!existsSync(note)) {
    mkdirSync(FOLDER, { recursive: true });
    const files = await python('sequences/bench_files.py', { args: [await benchmarkCorpus(), FOLDER] });
    writeFileSync(note, JSON.stringify(files));
  }
  return JSON.parse(readFileSync(note, 'utf8')) as BenchFiles;
}
