import type { Bytes } from '../../bytes/types';
import { encodeUtf8 } from '../../text/text-batch';

const LINES_PER_PART = 2048;

/** Encodes lines a part at a time, so that a million short strings are never alive at once for the collector to copy. */
export function encodeLines(lineCount: number, lineAt: (index: number) => string): Bytes[] {
  const parts: Bytes[] = [];
  for (let first = 0; first < lineCount; first += LINES_PER_PART) {
    let part = '';
    for (let index = first; index < Math.min(lineCount, first + LINES_PER_PART); index++) part += lineAt(index);
    parts.push(encodeUtf8(part));
  }
  return parts;
}
