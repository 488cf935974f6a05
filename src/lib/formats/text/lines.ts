import { afterLineEnd, isLineOpen, lineEndFinder, skipWhiteSpace } from './bytes';
import type { Split } from './syntax';

/** Lines end with LF, CRLF or CR, as in a file that Python opens as text. */
export function splitLines(bytes: Uint8Array, isLast: boolean, blanks: 'keep' | 'skip'): Split {
  const nextEnd = lineEndFinder(bytes);
  const bounds: number[] = [];
  let start = 0;
  while (start < bytes.length) {
    const end = nextEnd(start);
    if (!isLast && isLineOpen(bytes, end)) break;
    if (blanks === 'keep' || skipWhiteSpace(bytes, start, end) < end) bounds.push(start, end);
    start = afterLineEnd(bytes, end);
  }
  return { bounds, consumed: start };
}
