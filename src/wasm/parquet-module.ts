import { importMemory } from './import-memory';
import { compileWasm, readAsset } from './load';

const PARQUET_WASM = new URL('../../node_modules/parquet-wasm/esm/parquet_wasm_bg.wasm', import.meta.url);

/** parquet-wasm's code as it is published, for the writer. */
export const compileParquetWasm = (): Promise<WebAssembly.Module> => compileWasm(PARQUET_WASM);

export interface ReaderModule {
  module: WebAssembly.Module;
  initialPages: number;
}

let reader: Promise<ReaderModule> | undefined;

/** The same code with its memory imported, compiled once per worker. A failed load is tried again by the next call. */
export function compileParquetReader(): Promise<ReaderModule> {
  reader ??= readAsset(PARQUET_WASM)
    .then(importMemory)
    .then(async ({ bytes, initialPages }) => ({ module: await WebAssembly.compile(bytes), initialPages }));
  reader.catch(() => (reader = undefined));
  return reader;
}
