// Only parquet-wasm's synchronous calls are used. A panic in them is an exception, where in an asynchronous call it
// leaves a promise that never settles. The package's usual entry point allows one instance for ever, so the bare glue
// is loaded instead: an instance that has panicked, or has grown large, is dropped and replaced.
import * as glue from '../../node_modules/parquet-wasm/bundler/parquet_wasm_bg.js';
import { compileParquetWasm } from './parquet-module';

/** WASM memory never shrinks, so an instance that one huge page has pushed past this is replaced. */
const MAX_KEPT_MEMORY_BYTES = 192 * 2 ** 20;

export interface ParquetDecoder {
  /** A whole Parquet file's Arrow schema, as an IPC stream. */
  schema(file: Uint8Array): Uint8Array;
  /**
   * Decodes `limit` rows from row `offset` of a whole Parquet file. `copyOut` is given the address of the batch's
   * `ArrowArray` (Arrow's C data interface), which is freed when it returns.
   */
  decode<Result>(
    file: Uint8Array,
    rows: { offset: number; limit: number },
    copyOut: (memory: ArrayBuffer, address: number) => Result,
  ): Result;
  /** The most memory that an instance has had. */
  peakMemoryBytes(): number;
}

let memory: WebAssembly.Memory | undefined;
let peakBytes = 0;

function instantiate(module: WebAssembly.Module): WebAssembly.Memory {
  const imports = { './parquet_wasm_bg.js': glue as unknown as WebAssembly.ModuleImports };
  const { exports } = new WebAssembly.Instance(module, imports);
  glue.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as () => void)();
  return exports.memory as WebAssembly.Memory;
}

function guarded<Result>(module: WebAssembly.Module, call: (memory: WebAssembly.Memory) => Result): Result {
  const current = (memory ??= instantiate(module));
  let trapped = false;
  try {
    return call(current);
  } catch (error) {
    trapped = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
    throw trapped ? new Error('the decoder found impossible lengths or values') : error;
  } finally {
    peakBytes = Math.max(peakBytes, current.buffer.byteLength);
    if (trapped || current.buffer.byteLength > MAX_KEPT_MEMORY_BYTES) {
      // The glue keeps its views of the memory until they are detached, which growing does.
      current.grow(0);
      memory = undefined;
    }
  }
}

export async function loadParquetDecoder(): Promise<ParquetDecoder> {
  const module = await compileParquetWasm();
  return {
    schema: (file) => guarded(module, () => glue.readSchema(file).intoIPCStream()),
    decode: (file, rows, copyOut) =>
      guarded(module, (current) => {
        const batches = glue.readParquet(file, { ...rows, batchSize: rows.limit }).intoFFI();
        try {
          if (batches.numArrays() !== 1) throw new Error('the pages hold fewer rows than they should');
          const address = batches.arrayAddr(0) >>> 0;
          return copyOut(current.buffer, address);
        } finally {
          batches.free();
        }
      }),
    peakMemoryBytes: () => peakBytes,
  };
}
