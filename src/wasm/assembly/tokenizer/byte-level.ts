import { List } from '../core/list';

const FIRST_STAND_IN = 256;

/** The printable character that byte-level vocabularies write for each byte, and the way back. */
export const charOfByte = new List<i32>().reset(256);
export const byteOfChar = new List<i32>().reset(2 * FIRST_STAND_IN);

for (let byte = 0, standIn = FIRST_STAND_IN; byte < 256; byte++) {
  const isPrintable = (byte > 0x20 && byte < 0x7f) || (byte > 0xa0 && byte != 0xad);
  charOfByte.put(byte, isPrintable ? byte : standIn++);
  byteOfChar.put(charOfByte.at(byte), byte);
}
