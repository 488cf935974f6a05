import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { python } from '../../testing/python';
import { benchmarkCorpus } from '../corpus';

const FOLDER = resolve('.cache/bench/journeys');

/** See `parity/journeys/bench_files.py`, which also says what each one's size counts. */
export type FileKind =
  | 'repeated'
  | 'repeated-lines'
  | 'distinct'
  | 'chats'
  | 'short'
  | 'long'
  | 'long-plain'
  | 'long-zstd'
  | 'images'
  | 'record'
  | 'record-line';

/** The path of a file, which is written on first use. */
export async function journeyFile(kind: FileKind, size: number): Promise<string> {
  const path = join(FOLDER, `${kind}-${size}.${/-lines?$/.test(kind) ? 'jsonl' : 'parquet'}`);
  if (existsSync(path)) return path;
  mkdirSync(FOLDER, { recursive: true });
  await python('journeys/bench_files.py', { args: [kind, String(size), await benchmarkCorpus(), `${path}.part`] });
  renameSync(`${path}.part`, path);
  return path;
}
