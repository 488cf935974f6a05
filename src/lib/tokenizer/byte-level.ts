// Byte-level vocabularies write each byte as a printable character: itself if it is one, or else one from U+0100 on.
import { encodeUtf8 } from '../text/text-batch';

const isPrintable = (byte: number) => (byte > 0x20 && byte < 0x7f) || (byte > 0xa0 && byte !== 0xad);

let nextStandIn = 0x100;
/** By byte. */
export const BYTE_LEVEL_CHARS: readonly string[] = Array.from({ length: 256 }, (_, byte) =>
  String.fromCharCode(isPrintable(byte) ? byte : nextStandIn++),
);
const byteOfChar = new Map(BYTE_LEVEL_CHARS.map((char, byte) => [char, byte]));

export function bytesToByteLevel(bytes: Uint8Array): string {
  let token = '';
  for (const byte of bytes) token += BYTE_LEVEL_CHARS[byte];
  return token;
}

/** A token with any other character, as an added token may have, stands for its own UTF-8. */
export function byteLevelToBytes(token: string): Uint8Array {
  const bytes = new Uint8Array(token.length);
  for (let index = 0; index < token.length; index++) {
    const byte = byteOfChar.get(token[index]!);
    if (byte === undefined) return encodeUtf8(token);
    bytes[index] = byte;
  }
  return bytes;
}

/** `<0x41>`: the token that byte fallback uses for a byte. */
export const fallbackToken = (byte: number): string => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`;

export function fallbackByte(token: string): number | undefined {
  return /^<0x[\da-fA-F]{2}>$/.test(token) ? parseInt(token.slice(3, 5), 16) : undefined;
}
