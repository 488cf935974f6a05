import { Declined, type PageKernels } from '../../../wasm/pages';
import { Damage } from '../damage';
import { ENCODING } from './format';

/** Run-length encoded levels start with their length. */
const LENGTH_BYTES = 4;

export interface RowStarts {
  /** How many rows start in the page. */
  count: number;
  /** Whether the page begins with the rest of an earlier row. */
  continuesRow: boolean;
}

/** The start of a Snappy page, as far as its repetition levels reach. They are a small part of it. */
export function snappyLevels(kernels: PageKernels, body: Uint8Array, byteCount: number): Uint8Array | undefined {
  try {
    kernels.reset();
    const block = kernels.put(body);
    const levelBytes = kernels.words(kernels.snappy(block, byteCount, LENGTH_BYTES))[0]!;
    return kernels.bytes(kernels.snappy(block, byteCount, LENGTH_BYTES + levelBytes));
  } catch (error) {
    if (error instanceof Declined) return undefined;
    throw error;
  }
}

/** A version 1 page of a list does not say how many rows it has. Each repetition level of 0 starts one. */
export function countRowStarts(
  page: Uint8Array,
  valueCount: number,
  maxLevel: number,
  encoding: number | undefined,
): RowStarts {
  const bitWidth = 32 - Math.clz32(maxLevel);
  const starts = { count: 0, continuesRow: false };
  let seen = 0;

  function add(level: number, times: number): void {
    if (level > maxLevel) throw new Damage('a repetition level is out of range');
    if (seen === 0 && times > 0) starts.continuesRow = level !== 0;
    if (level === 0) starts.count += times;
    seen += times;
  }

  function addPacked(bytes: Uint8Array, count: number, highBitsFirst: boolean): void {
    if (count * bitWidth > bytes.length * 8) throw new Damage('the repetition levels are cut short');
    const mask = (1 << bitWidth) - 1;
    // A level is at most 8 bits wide, so it lies within two bytes.
    for (let bit = 0; bit < count * bitWidth; bit += bitWidth) {
      const [first, second] = [bytes[bit >>> 3]!, bytes[(bit >>> 3) + 1] ?? 0];
      const bits = highBitsFirst
        ? ((first << 8) | second) >> (16 - bitWidth - (bit & 7))
        : (first | (second << 8)) >> (bit & 7);
      add(bits & mask, 1);
    }
  }

  if (encoding === ENCODING.bitPacked) {
    addPacked(page, valueCount, true);
    return starts;
  }
  const runs = page.subarray(
    LENGTH_BYTES,
    LENGTH_BYTES + new DataView(page.buffer, page.byteOffset, page.length).getUint32(0, true),
  );
  let at = 0;
  const next = () => {
    if (at >= runs.length) throw new Damage('the repetition levels are cut short');
    return runs[at++]!;
  };
  while (seen < valueCount) {
    let header = 0;
    for (let byte = 0x80, scale = 1; byte >= 0x80; scale *= 128) header += ((byte = next()) & 0x7f) * scale;
    if (!Number.isSafeInteger(header)) throw new Damage('a run of repetition levels is too long');
    const length = Math.floor(header / 2);
    if (header % 2 === 0) add(next(), Math.min(length, valueCount - seen));
    else addPacked(runs.subarray(at, (at += length * bitWidth)), Math.min(length * 8, valueCount - seen), false);
  }
  return starts;
}
