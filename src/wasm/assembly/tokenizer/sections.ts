// The vocabulary and the merges are nearly all of a BPE file. As JavaScript values they are a million objects, which
// take several times as long to make as the model does. So they are read from bytes to bytes. Whatever is unusual or
// wrong is declined, and left to `JSON.parse`.
import { List, Strings } from '../core/list';
import { NONE } from '../core/memory';
import { CARRIAGE_RETURN, LINE_FEED, LOWER_A, LOWER_CASE_BIT, MAX_CHAR_BYTES, SPACE, TAB, Utf8 } from '../core/utf8';
import { isUtf8 } from '../core/utf8-check';

const QUOTE = 0x22;
const COMMA = 0x2c;
const ZERO = 0x30;
const COLON = 0x3a;
const OPEN_LIST = 0x5b;
const BACKSLASH = 0x5c;
const CLOSE_LIST = 0x5d;
const LOWER_U = 0x75;
const CLOSE_OBJECT = 0x7d;
const MAX_ID_DIGITS = 9;

const ESCAPE_LETTERS = '"\\/bfnrt';
const ESCAPED = '"\\/\b\f\n\r\t';
const HIGH_SURROGATE = 0xd800;
const LOW_SURROGATE = 0xdc00;
const SURROGATE_BITS = 10;
const FIRST_ASTRAL = 0x10000;

/** Each method says whether it found what it expects. The zeros after the file are expected nowhere. */
class Reader {
  at: i32;
  strings: Strings = new Strings(new List<u8>(), new List<i32>());

  constructor(start: i32, end: i32) {
    this.at = start;
    // No string is longer than its JSON, and room that is never written takes no memory.
    this.strings.bytes.reserve(end - start + MAX_CHAR_BYTES);
    this.strings.offsets.push(0);
  }

  /** Passes white space, and then this byte if it is next. */
  takes(wanted: i32): bool {
    const isNext = this.skipSpace() == wanted;
    this.at += i32(isNext);
    return isNext;
  }

  string(): bool {
    if (!this.takes(QUOTE)) return false;
    const bytes = this.strings.bytes;
    let end = bytes.end;
    for (let byte = this.next(); byte != QUOTE; byte = this.next()) {
      if (byte < SPACE) return false;
      if (byte != BACKSLASH) {
        store<u8>(end++, byte);
        continue;
      }
      const code = this.escape();
      if (code == NONE) return false;
      end += Utf8.encode(end, code);
    }
    bytes.length = end - bytes.data;
    this.strings.offsets.push(bytes.length);
    return true;
  }

  /** Makes two of the last string, if it has one space. */
  cutAtSpace(): bool {
    const strings = this.strings;
    const end = strings.bytes.end;
    let space = NONE;
    for (let at = strings.start(strings.count - 1); at < end; at++) {
      const byte = Utf8.byte(at);
      if (space != NONE) store<u8>(at - 1, byte);
      if (byte != SPACE) continue;
      if (space != NONE) return false;
      space = at;
    }
    strings.offsets.length--;
    strings.offsets.pushPair(space - strings.bytes.data, --strings.bytes.length);
    return space != NONE;
  }

  id(ids: List<i32>): bool {
    const isZero = this.skipSpace() == ZERO;
    const start = this.at;
    let id = 0;
    while (u32(Utf8.byte(this.at) - ZERO) < 10) id = 10 * id + this.next() - ZERO;
    ids.push(id);
    return this.at > start && this.at - start <= (isZero ? 1 : MAX_ID_DIGITS);
  }

  @inline private next(): i32 {
    return Utf8.byte(this.at++);
  }

  @inline private skipSpace(): i32 {
    let at = this.at;
    let byte = Utf8.byte(at);
    while (byte == SPACE || byte == LINE_FEED || byte == CARRIAGE_RETURN || byte == TAB) byte = Utf8.byte(++at);
    this.at = at;
    return byte;
  }

  /** The character that follows a backslash, or `NONE`. Half of a surrogate pair is none. */
  private escape(): i32 {
    const letter = this.next();
    for (let index = 0; index < ESCAPE_LETTERS.length; index++) {
      if (letter == ESCAPE_LETTERS.charCodeAt(index)) return ESCAPED.charCodeAt(index);
    }
    const unit = letter == LOWER_U ? this.hexadecimal() : NONE;
    if (u32(unit - HIGH_SURROGATE) >> (SURROGATE_BITS + 1) != 0) return unit;
    if (unit >= LOW_SURROGATE || this.next() != BACKSLASH || this.next() != LOWER_U) return NONE;
    const low = this.hexadecimal() - LOW_SURROGATE;
    return u32(low) >> SURROGATE_BITS == 0 ? FIRST_ASTRAL + ((unit - HIGH_SURROGATE) << SURROGATE_BITS) + low : NONE;
  }

  private hexadecimal(): i32 {
    let unit = 0;
    for (let count = 0; count < 4; count++) {
      const byte = this.next();
      const letter = (byte | LOWER_CASE_BIT) - LOWER_A;
      if (u32(byte - ZERO) >= 10 && u32(letter) >= 6) return NONE;
      unit = 16 * unit + (u32(byte - ZERO) < 10 ? byte - ZERO : 10 + letter);
    }
    return unit;
  }
}

/** The last section that was read: its strings, a vocabulary's ids, and where it ends in the file. */
const sectionIds = new List<i32>();
let sectionEnd = 0;

function closed(reader: Reader, file: List<u8>, start: i32, closing: i32): Strings | null {
  if (!reader.takes(closing) || !isUtf8(file.data + start, reader.at)) return null;
  sectionEnd = reader.at - file.data;
  return reader.strings;
}

/** The tokens of the object that opens at this byte of the file. */
export function readVocabSection(file: List<u8>, start: i32): Strings | null {
  const reader = new Reader(file.data + start + 1, file.end);
  sectionIds.length = 0;
  do {
    if (!reader.string() || !reader.takes(COLON) || !reader.id(sectionIds)) return null;
  } while (reader.takes(COMMA));
  return closed(reader, file, start, CLOSE_OBJECT);
}

/** The left and right token of each merge in turn, of the list that opens at this byte. */
export function readMergesSection(file: List<u8>, start: i32): Strings | null {
  const reader = new Reader(file.data + start + 1, file.end);
  do {
    const isRead = reader.takes(OPEN_LIST)
      ? reader.string() && reader.takes(COMMA) && reader.string() && reader.takes(CLOSE_LIST)
      : reader.string() && reader.cutAtSpace();
    if (!isRead) return null;
  } while (reader.takes(COMMA));
  return closed(reader, file, start, CLOSE_LIST);
}

export function lastSectionIds(): List<i32> {
  return sectionIds;
}

export function lastSectionEnd(): i32 {
  return sectionEnd;
}
