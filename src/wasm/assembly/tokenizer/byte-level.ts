import { List } from '../core/list';
import { Utf8 } from '../core/utf8';

const FIRST_STAND_IN = 256;

/** The printable character that byte-level vocabularies write for each byte, and the way back. */
export const charOfByte = new List<i32>().reset(256);
const byteOfChar = new List<i32>().reset(2 * FIRST_STAND_IN);

for (let byte = 0, standIn = FIRST_STAND_IN; byte < 256; byte++) {
  const isPrintable = (byte > 0x20 && byte < 0x7f) || (byte > 0xa0 && byte != 0xad);
  charOfByte.put(byte, isPrintable ? byte : standIn++);
  byteOfChar.put(charOfByte.at(byte), byte);
}

/** Adds the bytes that a spelling stands for to `bytes`. False if it has a character that stands for none. */
export function readSpelling(start: i32, end: i32, bytes: List<u8>): bool {
  for (let at = start; at < end; at = Utf8.next(at)) {
    const char = Utf8.decode(at);
    if (char >= byteOfChar.length || charOfByte.at(byteOfChar.at(char)) != char) return false;
    bytes.push(u8(byteOfChar.at(char)));
  }
  return true;
}
