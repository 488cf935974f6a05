import { tableFromJSON, tableToIPC } from 'apache-arrow';
import { Table, writeParquet } from 'parquet-wasm/node';

export const numberedRows = (word: string, count: number) =>
  Array.from({ length: count }, (_, index) => ({ text: `${word} ${index}` }));

export const linesOf = (rows: object[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

export const parquetOf = (rows: Record<string, unknown>[]): Uint8Array =>
  writeParquet(Table.fromIPCStream(tableToIPC(tableFromJSON(rows), 'stream')));

/** The least that is a `tokenizer.json`. */
export const TINY_TOKENIZER = JSON.stringify({
  version: '1.0',
  added_tokens: [],
  normalizer: null,
  pre_tokenizer: { type: 'Whitespace' },
  post_processor: null,
  decoder: null,
  model: { type: 'BPE', vocab: { '<unk>': 0, a: 1, b: 2, ab: 3 }, merges: [['a', 'b']], unk_token: '<unk>' },
});
