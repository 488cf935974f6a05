import { VECTOR_BYTES } from './memory';

export const SPACE = 0x20;
export const TAB = 0x09;
export const LINE_FEED = 0x0a;
export const CARRIAGE_RETURN = 0x0d;
export const LOWER_A = 0x61;
export const LOWER_CASE_BIT = 0x20;
export const FIRST_NON_ASCII = 0x80;
export const FIRST_LEAD_OF_THREE = 0xe0;
export const FIRST_LEAD_OF_FOUR = 0xf0;
export const MAX_CHAR_BYTES = 4;

/** Text is checked once, on its way in, so nothing else looks for malformed sequences. */
export class Utf8 {
  @inline static byte(address: i32): i32 {
    return i32(load<u8>(address));
  }

  @inline static isContinuation(address: i32): bool {
    return (Utf8.byte(address) & 0xc0) == 0x80;
  }

  @inline static next(address: i32): i32 {
    const lead = Utf8.byte(address);
    return address + (lead < FIRST_NON_ASCII ? 1 : clz(~(lead << 24)));
  }

  @inline static previous(address: i32): i32 {
    let at = address - 1;
    while (Utf8.isContinuation(at)) at--;
    return at;
  }

  @inline static decode(address: i32): i32 {
    const lead = Utf8.byte(address);
    if (lead < FIRST_NON_ASCII) return lead;
    const second = Utf8.byte(address + 1) & 0x3f;
    if (lead < FIRST_LEAD_OF_THREE) return ((lead & 0x1f) << 6) | second;
    const rest = (second << 6) | (Utf8.byte(address + 2) & 0x3f);
    if (lead < FIRST_LEAD_OF_FOUR) return ((lead & 0x0f) << 12) | rest;
    return ((lead & 0x07) << 18) | (rest << 6) | (Utf8.byte(address + 3) & 0x3f);
  }

  /** Returns the number of bytes written. */
  static encode(address: i32, code: i32): i32 {
    if (code < FIRST_NON_ASCII) {
      store<u8>(address, code);
      return 1;
    }
    const length = code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (let index = length - 1; index > 0; index--) {
      store<u8>(address + index, 0x80 | (code & 0x3f));
      code >>= 6;
    }
    store<u8>(address, (0xf00 >> length) | code);
    return length;
  }

  static count(start: i32, end: i32): i32 {
    let count = 0;
    for (let at = start; at < end; at++) count += i32(!Utf8.isContinuation(at));
    return count;
  }

  @inline static skipAscii(start: i32, end: i32): i32 {
    let at = start;
    for (; at < end; at += VECTOR_BYTES) {
      const high = i8x16.bitmask(v128.load(at));
      if (high != 0) {
        at += ctz(high);
        break;
      }
    }
    return min(at, end);
  }
}
