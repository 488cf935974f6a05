import { tableFromJSON, tableToIPC } from 'apache-arrow';
import { Table, writeParquet } from 'parquet-wasm/node';

export const numberedRows = (word: string, count: number) =>
  Array.from({ length: count }, (_, index) => ({ text: `${word} ${index}` }));

export const linesOf = (rows: object[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

export const parquetOf = (rows: Record<string, unknown>[]): Uint8Array =>
  writeParquet(Table.fromIPCStream(tableToIPC(tableFromJSON(rows), 'stream')));
