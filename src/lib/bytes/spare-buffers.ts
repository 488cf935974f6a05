// A scan fills a buffer of megabytes for each batch. A new one costs a page fault every 4 kB, a third of a search's
// time, and the collector lets the old ones pile up. So a scan that is done with one hands it back.
import { release } from './release';

/** Smaller buffers come from the allocator's own free lists. */
const MIN_SPARE_BYTES = 2 ** 18;
const MAX_SPARE_BYTES = 2 ** 25;
/** Batches differ a little in size, and the next one should fit. */
const HEADROOM = 1.25;

/** A buffer is not made more than this many times as large as it has to be. */
const MAX_EXCESS = 8;

/** Spares of the `usualCapacity` serve any length up to it. Only the pages that get used take memory. */
export function spareBuffers(maxCount: number, usualCapacity = 0) {
  const lent = new WeakSet<ArrayBufferLike>();
  /** The oldest first. */
  const spares: ArrayBuffer[] = [];

  /** Bytes to overwrite, at the start of a buffer that may be longer. */
  function take(length: number): Uint8Array<ArrayBuffer> {
    if (length * HEADROOM < MIN_SPARE_BYTES) return new Uint8Array(length);
    const at = spares.findLastIndex(({ byteLength }) => byteLength >= length);
    const capacity = Math.max(length, Math.min(MAX_SPARE_BYTES, Math.ceil(length * HEADROOM)));
    const isUsual = length <= usualCapacity && length * MAX_EXCESS >= usualCapacity;
    const buffer = at < 0 ? new ArrayBuffer(isUsual ? usualCapacity : capacity) : spares.splice(at, 1)[0]!;
    lent.add(buffer);
    return new Uint8Array(buffer, 0, length);
  }

  /** Takes over a buffer that nobody reads any more, such as one that has come back from another thread. A huge one is freed. */
  function keep(buffer: ArrayBuffer): void {
    if (buffer.byteLength > MAX_SPARE_BYTES) release(new Uint8Array(buffer));
    else if (buffer.byteLength >= MIN_SPARE_BYTES && spares.push(buffer) > maxCount) spares.shift();
  }

  /** The same for bytes that may have come from `take`. Any others are left alone. */
  function giveBack({ buffer }: Uint8Array): void {
    if (lent.delete(buffer)) keep(buffer as ArrayBuffer);
  }

  return { take, keep, giveBack };
}
