import { List } from './list';
import { FIRST_LEAD_OF_FOUR, FIRST_LEAD_OF_THREE, FIRST_NON_ASCII, Utf8 } from './utf8';

const CODE_POINT_COUNT = 0x110000;

/** 16 bits for each code point, which the caller fills in. Only the pages of the scripts in use are ever touched. */
export function newCharTable(): List<u16> {
  return new List<u16>().reset(CODE_POINT_COUNT);
}

/** The `CharClass` flags of every code point. */
export const charClasses = newCharTable();

export class Chars {
  @inline static classAt(address: i32): i32 {
    return i32(charClasses.at(Utf8.decode(address)));
  }

  /** Whether a character starts here, and has one of the flags. */
  @inline static is(address: i32, end: i32, flags: i32): bool {
    return address < end && (Chars.classAt(address) & flags) != 0;
  }

  /** Skips the characters that have one of the flags. */
  static skip(start: i32, end: i32, flags: i32): i32 {
    return Chars.skipWhile(start, end, flags, true);
  }

  static skipUntil(start: i32, end: i32, flags: i32): i32 {
    return Chars.skipWhile(start, end, flags, false);
  }

  /** A script's characters are of one length, so with a branch for each the processor runs ahead of its reads. */
  @inline private static skipWhile(start: i32, end: i32, flags: i32, has: bool): i32 {
    const classes = charClasses;
    let at = start;
    while (at < end) {
      const lead = Utf8.byte(at);
      if (lead < FIRST_NON_ASCII) {
        if (((classes.at(lead) & flags) != 0) != has) break;
        at += 1;
      } else if (lead < FIRST_LEAD_OF_THREE) {
        if (((classes.at(Utf8.decode(at)) & flags) != 0) != has) break;
        at += 2;
      } else {
        if (((classes.at(Utf8.decode(at)) & flags) != 0) != has) break;
        if (lead < FIRST_LEAD_OF_FOUR) at += 3;
        else at = Utf8.next(at);
      }
    }
    return at;
  }

  /** Where the run of characters with one of the flags that reaches `end` begins. */
  static skipBack(start: i32, end: i32, flags: i32): i32 {
    let at = end;
    while (at > start && Chars.is(Utf8.previous(at), end, flags)) at = Utf8.previous(at);
    return at;
  }
}

/** A bitmap of the first code points, and one answer for all the rest. */
@final
export class CharSet {
  constructor(
    private bits: List<u8>,
    private hasRest: bool,
  ) {}

  @inline has(code: i32): bool {
    const bits = this.bits;
    return code >> 3 < bits.length ? ((i32(bits.at(code >> 3)) >> (code & 7)) & 1) != 0 : this.hasRest;
  }
}
