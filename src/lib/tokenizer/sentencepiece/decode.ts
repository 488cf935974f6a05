import { fallbackByte } from '../byte-level';
import type { ModelProto, Piece } from './model-proto';
import { SPACE_MARKER } from './steps';

const DEFAULT_UNKNOWN_SURFACE = ' \u2047 ';
const strictUtf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Each byte that starts no valid character becomes one U+FFFD. */
function decodeBytes(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length;) {
    const length = Math.max(1, Math.clz32(~(bytes[at]! << 24)));
    try {
      text += strictUtf8.decode(bytes.subarray(at, at + length));
      at += length;
    } catch {
      text += '\ufffd';
      at++;
    }
  }
  return text;
}

/** As in `sentencepiece`, control pieces such as `<s>` always decode to nothing. */
export function decodePieces({ trainerSpec, normalizerSpec }: ModelProto, pieces: readonly Piece[]): string {
  const { add_dummy_prefix: hasPrefix, remove_extra_whitespaces: collapses } = normalizerSpec;
  let text = '';
  let bytes: number[] = [];
  let dropsMarker = hasPrefix || collapses;
  for (const { piece, type } of pieces) {
    if (type === 'byte') {
      bytes.push(fallbackByte(piece)!);
      continue;
    }
    if (bytes.length > 0) text += decodeBytes(Uint8Array.from(bytes));
    bytes = [];
    if (type === 'unknown') text += trainerSpec.unk_surface ?? DEFAULT_UNKNOWN_SURFACE;
    if (type === 'unknown' || type === 'control') continue;
    const isDropped = dropsMarker && text === '' && piece.startsWith(SPACE_MARKER);
    if (isDropped) dropsMarker = collapses;
    text += (isDropped ? piece.slice(SPACE_MARKER.length) : piece).replaceAll(SPACE_MARKER, ' ');
  }
  return text + decodeBytes(Uint8Array.from(bytes));
}
