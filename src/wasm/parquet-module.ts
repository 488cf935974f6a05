import { compileWasm } from './load';

/** parquet-wasm's code, compiled once per worker. The reader and the writer each make an instance of their own. */
export const compileParquetWasm = (): Promise<WebAssembly.Module> =>
  compileWasm(new URL('../../node_modules/parquet-wasm/esm/parquet_wasm_bg.wasm', import.meta.url));
