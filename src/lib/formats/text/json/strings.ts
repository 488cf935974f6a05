// JSON strings as UTF-8. Each range is the inside of a string, without its quotes.
import { viewOf } from '../../../table/hasher';
import { SPACE } from '../bytes';
import { BACKSLASH } from './scan';

const LETTER_U = 0x75;
const REPLACEMENT = 0xfffd;
/** The length of `\uXXXX`. */
const UNIT_BYTES = 6;
const WORD_BYTES = 4;
const EACH_BYTE = 0x01010101;

/** By the byte after a backslash; 0 where that is no one-letter escape. */
const ESCAPES = new Uint8Array(256);
for (const letter of '"\\/bfnrt') ESCAPES[letter.charCodeAt(0)] = (JSON.parse(`"\\${letter}"`) as string).charCodeAt(0);

/** Any other byte makes the code unit that it is part of negative. */
const HEX = Int32Array.from({ length: 256 }, (_, byte) => {
  const digit = Number.parseInt(String.fromCharCode(byte), 16);
  return Number.isNaN(digit) ? -1 : digit;
});

function unitAt(bytes: Uint8Array, at: number, end: number): number {
  if (at + UNIT_BYTES > end || bytes[at] !== BACKSLASH || bytes[at + 1] !== LETTER_U) return -1;
  return (
    (HEX[bytes[at + 2]!]! << 12) | (HEX[bytes[at + 3]!]! << 8) | (HEX[bytes[at + 4]!]! << 4) | HEX[bytes[at + 5]!]!
  );
}

/** The code point of the `\u` escape at `at`, or of the pair that it starts. Negative if it is malformed or half a pair. */
function escapedPoint(bytes: Uint8Array, at: number, end: number): number {
  const unit = unitAt(bytes, at, end);
  if (unit < 0xd800 || unit > 0xdfff) return unit;
  const low = unitAt(bytes, at + UNIT_BYTES, end);
  return unit < 0xdc00 && low >= 0xdc00 && low <= 0xdfff ? 0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00) : -1;
}

/** Whether it has no control character, no malformed escape and no half of a surrogate pair. */
export function isPlainString(bytes: Uint8Array, start: number, end: number): boolean {
  for (let at = start; at < end; at++) {
    const byte = bytes[at]!;
    if (byte < SPACE) return false;
    if (byte !== BACKSLASH) continue;
    if (ESCAPES[bytes[at + 1]!] !== 0) at++;
    else {
      const point = escapedPoint(bytes, at, end);
      if (point < 0) return false;
      at += (point > 0xffff ? 2 : 1) * UNIT_BYTES - 1;
    }
  }
  return true;
}

/** Whether any of a word's four bytes is a backslash. Taking one from a zero byte sets its top bit. */
function hasBackslash(word: number): boolean {
  const zeroed = word ^ (BACKSLASH * EACH_BYTE);
  return (((zeroed - EACH_BYTE) | 0) & ~zeroed & (EACH_BYTE << 7)) !== 0;
}

/** Writes valid strings' texts end to end. None is longer than its string. */
export class Unescaper {
  /** Where the last text ends. */
  end = 0;
  readonly #bytes: Uint8Array;
  readonly #output: Uint8Array;
  readonly #words: DataView;
  readonly #outputWords: DataView;

  constructor(bytes: Uint8Array, output: Uint8Array) {
    this.#bytes = bytes;
    this.#output = output;
    this.#words = viewOf(bytes);
    this.#outputWords = viewOf(output);
  }

  add(start: number, end: number): void {
    const bytes = this.#bytes;
    const output = this.#output;
    const words = this.#words;
    const outputWords = this.#outputWords;
    let at = start;
    let to = this.end;
    while (at < end) {
      for (; at + WORD_BYTES <= end; at += WORD_BYTES, to += WORD_BYTES) {
        const word = words.getInt32(at, true);
        if (hasBackslash(word)) break;
        outputWords.setInt32(to, word, true);
      }
      while (at < end && bytes[at] !== BACKSLASH) output[to++] = bytes[at++]!;
      if (at === end) break;
      if (bytes[at + 1] !== LETTER_U) {
        output[to++] = ESCAPES[bytes[at + 1]!]!;
        at += 2;
      } else {
        const point = escapedPoint(bytes, at, end);
        at += (point > 0xffff ? 2 : 1) * UNIT_BYTES;
        to = writeCodePoint(point < 0 ? REPLACEMENT : point, output, to);
      }
    }
    this.end = to;
  }
}

function writeCodePoint(point: number, output: Uint8Array, to: number): number {
  const following = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  output[to++] = following === 0 ? point : (0xff80 >> following) | (point >> (6 * following));
  for (let shift = 6 * (following - 1); shift >= 0; shift -= 6) output[to++] = 0x80 | ((point >> shift) & 0x3f);
  return to;
}
