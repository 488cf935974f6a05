import { compileWasm } from './load';

interface Exports {
  memory: WebAssembly.Memory;
  SLACK_BYTES: WebAssembly.Global;
  HEAP_START: WebAssembly.Global;
  CURSOR_BYTES: WebAssembly.Global;
  resumeSnappy(cursor: number, inputEnd: number, history: number, outputEnd: number): number;
  resumeLz4(cursor: number, inputEnd: number, history: number, outputEnd: number): number;
  decodeSnappy(input: number, inputEnd: number, output: number, length: number, wanted: number): number;
  decodeHybrid(input: number, inputEnd: number, bitWidth: number, output: number, count: number): number;
  findStrings(input: number, inputEnd: number, addresses: number, count: number): number;
  isRunOfOnes(input: number, inputEnd: number, count: number): number;
  areBelow(words: number, wordsEnd: number, limit: number): number;
  lookUp(indices: number, indicesEnd: number, entries: number, width: number, output: number): void;
  measureStrings(addresses: number, count: number, ends: number): number;
  gatherStrings(addresses: number, count: number, output: number): number;
  isUtf8(start: number, end: number): number;
}

/** Addresses in the module's memory. */
export interface Region {
  start: number;
  end: number;
}

/** A decoder's `Cursor`, whose first two words are the addresses of its input and its output. */
export type LzState = Uint32Array;

export interface LzInput {
  input: Uint8Array;
  /** No element is begun in this much of the input's end. */
  marginBytes: number;
  /** The end of the output so far. */
  history: Uint8Array;
  state?: LzState;
}

const TEXT_STEP_BYTES = 2 ** 18;
const WASM_PAGE_BYTES = 2 ** 16;
export const WORD_BYTES = 4;
/** This memory is kept for the life of the worker, so larger pages are left to parquet-wasm. */
const MAX_MEMORY_BYTES = 2 ** 26;

/** Thrown for bytes that are not valid, or too many for this memory. */
export class Declined extends Error {}

export function expectThat(result: number | boolean): void {
  if (!result) throw new Declined();
}

const isContinuation = (byte = 0): boolean => (byte & 0xc0) === 0x80;

/** Page decoding in SIMD. Regions stay valid until `reset`, and views of them until the next region is made. */
export class PageKernels {
  readonly #wasm: Exports;
  #top = 0;

  constructor(module: WebAssembly.Module) {
    this.#wasm = new WebAssembly.Instance(module).exports as unknown as Exports;
    this.reset();
  }

  get memoryBytes(): number {
    return this.#wasm.memory.buffer.byteLength;
  }

  /** For `reset`, which then keeps the regions made so far. */
  mark(): number {
    return this.#top;
  }

  reset(mark = this.#wasm.HEAP_START.value as number): void {
    this.#top = mark;
  }

  allocate(byteCount: number): Region {
    const start = Math.ceil(this.#top / WORD_BYTES) * WORD_BYTES;
    this.#top = start + byteCount + (this.#wasm.SLACK_BYTES.value as number);
    expectThat(this.#top <= MAX_MEMORY_BYTES);
    if (this.#top > this.memoryBytes)
      this.#wasm.memory.grow(Math.ceil((this.#top - this.memoryBytes) / WASM_PAGE_BYTES));
    return { start, end: start + byteCount };
  }

  bytes({ start, end }: Region): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.#wasm.memory.buffer, start, end - start);
  }

  words({ start, end }: Region): Uint32Array {
    return new Uint32Array(this.#wasm.memory.buffer, start, (end - start) / WORD_BYTES);
  }

  /** All of memory, for reading the lengths of strings. */
  view(): DataView {
    return new DataView(this.#wasm.memory.buffer);
  }

  put(bytes: Uint8Array): Region {
    const region = this.allocate(bytes.length);
    this.bytes(region).set(bytes);
    return region;
  }

  /** The first `wanted` of the `byteCount` bytes that a block holds. */
  snappy(block: Region, byteCount: number, wanted = byteCount): Region {
    expectThat(wanted <= byteCount);
    const output = this.allocate(wanted);
    expectThat(this.#wasm.decodeSnappy(block.start, block.end, output.start, byteCount, wanted));
    return output;
  }

  /** Goes on with a block for about `wanted` bytes. The output starts with the history. It resets the memory. */
  resume(format: 'snappy' | 'lz4', { input, marginBytes, history, state }: LzInput, wanted: number) {
    this.reset();
    const cursor = this.allocate(this.#wasm.CURSOR_BYTES.value as number);
    const stored = this.put(input);
    const output = this.allocate(history.length + wanted);
    this.bytes(output).set(history);
    const words = this.words(cursor).fill(0);
    words.set(state ?? []);
    words.set([stored.start, output.start + history.length]);
    const name = format === 'snappy' ? 'resumeSnappy' : 'resumeLz4';
    expectThat(this.#wasm[name](cursor.start, stored.end - marginBytes, output.start, output.end));
    expectThat(words[0]! <= stored.end);
    return {
      output: this.bytes({ start: output.start, end: words[1]! }),
      consumedBytes: words[0]! - stored.start,
      state: words.slice(),
    };
  }

  /** Whether each of these strings is UTF-8, however large they are. It resets the memory. */
  isText(bytes: Uint8Array, offsets: Int32Array): boolean {
    for (let start = 0, end = 0; start < bytes.length; start = end) {
      end = start + TEXT_STEP_BYTES;
      for (let extra = 0; extra < 3 && isContinuation(bytes[end]); extra++) end++;
      this.reset();
      const step = this.put(bytes.subarray(start, end));
      if (!this.#wasm.isUtf8(step.start, step.end)) return false;
    }
    return !offsets.some((offset) => isContinuation(bytes[offset]));
  }

  /** Levels or dictionary indices, as words. */
  hybrid(runs: Region, bitWidth: number, count: number): Region {
    const output = this.allocate(count * WORD_BYTES);
    expectThat(this.#wasm.decodeHybrid(runs.start, runs.end, bitWidth, output.start, count));
    return output;
  }

  /** Whether these levels are one run of `count` ones, as those of a page without nulls are. */
  isRunOfOnes(runs: Region, count: number): boolean {
    return this.#wasm.isRunOfOnes(runs.start, runs.end, count) !== 0;
  }

  areBelow(words: Region, limit: number): boolean {
    return this.#wasm.areBelow(words.start, words.end, limit) !== 0;
  }

  /** The entries, of `width` words each, at these indices, which must be in range. */
  lookUp(indices: Region, entries: Region, width: 1 | 2): Region {
    const output = this.allocate((indices.end - indices.start) * width);
    this.#wasm.lookUp(indices.start, indices.end, entries.start, width, output.start);
    return output;
  }

  /** The address of each plain-encoded string, as words. */
  findStrings(values: Region, count: number): Region {
    const output = this.allocate(count * WORD_BYTES);
    expectThat(this.#wasm.findStrings(values.start, values.end, output.start, count));
    return output;
  }

  /**
   * The strings at these addresses end to end, each of them checked to be UTF-8, and where each ends, as words. They
   * leave this memory a few at a time, while they are in the processor's cache.
   */
  gatherText(addresses: Region, allocate = (length: number) => new Uint8Array(length)) {
    const count = (addresses.end - addresses.start) / WORD_BYTES;
    const ends = this.allocate(count * WORD_BYTES);
    const byteCount = this.#wasm.measureStrings(addresses.start, count, ends.start);
    expectThat(byteCount <= MAX_MEMORY_BYTES);
    const [text, mark] = [allocate(byteCount), this.mark()];
    for (let first = 0, start = 0; first < count;) {
      const stringEnds = this.words(ends);
      let last = first;
      while (last + 1 < count && stringEnds[last + 1]! - start <= TEXT_STEP_BYTES) last++;
      const end = stringEnds[last]!;
      const step = this.allocate(end - start);
      expectThat(this.#wasm.gatherStrings(addresses.start + first * WORD_BYTES, last + 1 - first, step.start));
      expectThat(this.#wasm.isUtf8(step.start, step.end));
      text.set(this.bytes(step), start);
      this.reset(mark);
      [first, start] = [last + 1, end];
    }
    return { text, ends };
  }
}

let kernels: PageKernels | undefined;

export async function loadPageKernels(): Promise<PageKernels> {
  const module = await compileWasm(new URL('./build/pages.wasm', import.meta.url));
  return (kernels ??= new PageKernels(module));
}
