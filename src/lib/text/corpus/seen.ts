import { AppError } from '../../errors';
import { formatCount } from '../../format';
import { memoryBudgetBytes } from '../../limits';

const rotate = (value: number, bits: number): number => (value << bits) | (value >>> (32 - bits));

/** Appends a 64-bit hash as two halves: two lanes in the manner of MurmurHash3 and xxHash32, each fed every byte. */
export function pushHash(halves: number[], text: Uint8Array): void {
  let [low, high] = [text.length, ~text.length];
  for (let at = 0; at < text.length; at += 4) {
    const word = text[at]! | ((text[at + 1] ?? 0) << 8) | ((text[at + 2] ?? 0) << 16) | ((text[at + 3] ?? 0) << 24);
    low =
      (Math.imul(rotate(low ^ Math.imul(rotate(Math.imul(word, 0xcc9e2d51), 15), 0x1b873593), 13), 5) + 0xe6546b64) | 0;
    high = (Math.imul(rotate((high + Math.imul(word, 0x85ebca77)) | 0, 13), 0x9e3779b1) + low) | 0;
  }
  // Zero marks a free slot.
  halves.push(low || 1, high);
}

const SLOT_BYTES = 8;

/** The hashes of the texts seen so far, in an open-addressed table that is at most three quarters full. */
export class SeenTexts {
  #slots = new Int32Array(2 * 1024);
  #count = 0;
  readonly #maxBytes: number;

  constructor(maxBytes = memoryBudgetBytes() / 2) {
    this.#maxBytes = maxBytes;
  }

  /** Whether it is new. */
  add(low: number, high: number): boolean {
    const slots = this.#slots;
    const mask = slots.length - 2;
    let at = (Math.imul(high ^ (high >>> 15), 0x2c1b3c6d) >>> 2) & mask;
    for (; slots[at] !== 0; at = (at + 2) & mask) if (slots[at] === low && slots[at + 1] === high) return false;
    slots[at] = low;
    slots[at + 1] = high;
    if (++this.#count > (0.75 * slots.length) / 2) this.#grow();
    return true;
  }

  #grow(): void {
    const old = this.#slots;
    if (old.length * SLOT_BYTES > this.#maxBytes) {
      throw new AppError({
        reason: `There is no memory to look for duplicates among more than ${formatCount(this.#count)} different texts.`,
        advice: 'Use a sample, or keep duplicates.',
        code: 'memory-budget',
      });
    }
    this.#slots = new Int32Array(2 * old.length);
    this.#count = 0;
    for (let at = 0; at < old.length; at += 2) if (old[at] !== 0) this.add(old[at]!, old[at + 1]!);
  }
}
