import { compileWasm } from './load';

/** UTF-8 texts: text `i` is `bytes[offsets[i], offsets[i + 1])`. */
interface Texts {
  bytes: Uint8Array;
  offsets: Int32Array;
}

export interface Needle {
  /** For each character, its spellings in UTF-8: one to four. */
  characters: Uint8Array[][];
  /** Three places, counted in bytes from the start of a match, with every byte that a match can have there. */
  probes: { byteOffset: number; bytes: number[] }[];
}

export interface TextScanner {
  /** 1 for each text that holds the needle, which is not empty, and 0 for the others. */
  find(texts: Texts, needle: Needle): Uint8Array;
  countCodePoints(texts: Texts): Int32Array;
}

interface Exports {
  memory: WebAssembly.Memory;
  heapStart(): number;
  countCodePoints(text: number, offsets: number, textCount: number, lengths: number): void;
  markMatches(
    text: number,
    offsets: number,
    textCount: number,
    hits: number,
    probes: number,
    characters: number,
    characterCount: number,
  ): void;
}

/** Texts are copied in by windows that stay in the processor's cache, so the module's memory stays small too. */
const WINDOW_BYTES = 2 ** 17;
const WINDOW_TEXTS = 2 ** 13;
const PAGE_BYTES = 2 ** 16;
/** As in `assembly/search/literal.ts`. */
const PROBE = { bytes: 48, lowTable: 0, highTable: 16, byteOffset: 32 };
const CHARACTER = { bytes: 32, spellings: 0, masks: 16, lanes: 4 };
const PROBES_BYTES = 3 * PROBE.bytes;

function encodeNeedle({ characters, probes }: Needle): Uint8Array {
  const encoded = new Uint8Array(PROBES_BYTES + characters.length * CHARACTER.bytes);
  for (const [index, { byteOffset, bytes }] of probes.entries()) {
    const start = index * PROBE.bytes;
    new DataView(encoded.buffer).setInt32(start + PROBE.byteOffset, byteOffset, true);
    for (const [bucket, byte] of bytes.entries()) {
      encoded[start + PROBE.lowTable + (byte & 0x0f)]! |= 1 << (bucket % 8);
      encoded[start + PROBE.highTable + (byte >> 4)]! |= 1 << (bucket % 8);
    }
  }
  for (const [index, spellings] of characters.entries()) {
    for (let lane = 0; lane < CHARACTER.lanes; lane++) {
      const spelling = spellings[lane] ?? spellings[0]!;
      const start = PROBES_BYTES + index * CHARACTER.bytes + lane * 4;
      encoded.set(spelling, start + CHARACTER.spellings);
      encoded.fill(0xff, start + CHARACTER.masks, start + CHARACTER.masks + spelling.length);
    }
  }
  return encoded;
}

function createScanner(wasm: Exports): TextScanner {
  const { memory } = wasm;
  const offsetsAt = Math.ceil(wasm.heapStart() / 16) * 16;
  const resultsAt = offsetsAt + (WINDOW_TEXTS + 4) * 4;
  const needleAt = resultsAt + WINDOW_TEXTS * 4;

  /** Calls `scan` for each window, with the address at which its texts' offset 0 would be. */
  function inWindows(
    { bytes, offsets }: Texts,
    needle: Uint8Array,
    scan: (text: number, first: number, count: number) => void,
  ): void {
    const textAt = needleAt + needle.length;
    // The vector loops read a little past the end.
    const slackBytes = needle.length + 32;
    for (let first = 0, end = 0; first < offsets.length - 1; first = end) {
      const last = Math.min(offsets.length - 1, first + WINDOW_TEXTS);
      const byteStart = offsets[first]!;
      for (end = first + 1; end < last && offsets[end + 1]! - byteStart <= WINDOW_BYTES;) end++;
      const missingBytes = textAt + offsets[end]! - byteStart + slackBytes - memory.buffer.byteLength;
      if (missingBytes > 0) memory.grow(Math.ceil(missingBytes / PAGE_BYTES));
      const heap = new Uint8Array(memory.buffer);
      if (first === 0) heap.set(needle, needleAt);
      heap.set(bytes.subarray(byteStart, offsets[end]), textAt);
      new Int32Array(memory.buffer, offsetsAt).set(offsets.subarray(first, end + 1));
      scan(textAt - byteStart, first, end - first);
    }
  }

  return {
    find(texts, needle) {
      const hits = new Uint8Array(texts.offsets.length - 1);
      inWindows(texts, encodeNeedle(needle), (text, first, count) => {
        const results = new Uint8Array(memory.buffer, resultsAt, count).fill(0);
        wasm.markMatches(
          text,
          offsetsAt,
          count,
          resultsAt,
          needleAt,
          needleAt + PROBES_BYTES,
          needle.characters.length,
        );
        hits.set(results, first);
      });
      return hits;
    },
    countCodePoints(texts) {
      const lengths = new Int32Array(texts.offsets.length - 1);
      inWindows(texts, new Uint8Array(0), (text, first, count) => {
        wasm.countCodePoints(text, offsetsAt, count, resultsAt);
        lengths.set(new Int32Array(memory.buffer, resultsAt, count), first);
      });
      return lengths;
    },
  };
}

let scanner: TextScanner | undefined;

export async function loadTextScanner(): Promise<TextScanner> {
  const module = await compileWasm(new URL('./build/search.wasm', import.meta.url));
  return (scanner ??= createScanner(new WebAssembly.Instance(module).exports as unknown as Exports));
}
