// Rows are read back by byte range, so records are found in bytes, which CSV libraries do not offer. `splitRecords`
// and `parseFields` must agree on where a quoted field starts and ends.
import { AppError } from '../../../errors';
import { afterLineEnd, CR, isLineOpen, LF, lineEndFinder, QUOTE, SPACE } from '../bytes';
import type { Split } from '../syntax';

export interface Dialect {
  delimiter: string;
  quoted: boolean;
  trim: boolean;
}

/** An empty field is null, and `""` is an empty string. */
export type Fields = (string | null)[];

export function splitRecords(bytes: Uint8Array, isLast: boolean, { delimiter, quoted, trim }: Dialect): Split {
  const separator = delimiter.charCodeAt(0);
  const nextEnd = lineEndFinder(bytes);
  const bounds: number[] = [];
  let [start, emptyRowCount, nextQuote] = [0, 0, -1];

  function findQuote(from: number): number {
    if (nextQuote < from) nextQuote = bytes.indexOf(QUOTE, from);
    if (nextQuote < 0) nextQuote = Infinity;
    return nextQuote;
  }

  function opensField(quote: number): boolean {
    while (trim && quote > start && bytes[quote - 1] === SPACE) quote--;
    return quote === start || bytes[quote - 1] === separator;
  }

  function closesField(quote: number): boolean {
    while (bytes[quote + 1] === SPACE) quote++;
    const next = bytes[quote + 1];
    return next === undefined || next === separator || next === LF || next === CR;
  }

  function recordEnd(): number {
    let end = nextEnd(start);
    for (let quote = quoted ? findQuote(start) : Infinity; quote < end; quote = findQuote(quote + 1)) {
      if (!opensField(quote)) continue;
      let close = bytes.indexOf(QUOTE, quote + 1);
      while (close >= 0 && bytes[close + 1] === QUOTE) close = bytes.indexOf(QUOTE, close + 2);
      if (close < 0) return isLast ? end : bytes.length;
      // A quote left open would swallow the rows up to the next quote. Ending at its own line marks that row alone.
      if (close > end && !closesField(close)) return end;
      quote = close;
      end = nextEnd(close);
    }
    return end;
  }

  while (start < bytes.length) {
    const end = recordEnd();
    if (!isLast && isLineOpen(bytes, end)) break;
    let at = start;
    while (at < end && (bytes[at] === separator || bytes[at] === SPACE)) at++;
    if (at < end) bounds.push(start, end);
    else if (bytes.subarray(start, end).includes(separator)) emptyRowCount++;
    start = afterLineEnd(bytes, end);
  }
  return { bounds, consumed: start, emptyRowCount };
}

export function parseFields(record: string, { delimiter, quoted, trim }: Dialect): Fields {
  const fields: Fields = [];
  const fieldEnd = (from: number) => {
    const found = record.indexOf(delimiter, from);
    return found < 0 ? record.length : found;
  };
  for (let start = 0, end = 0; start <= record.length; start = end + 1) {
    while (trim && record[start] === ' ') start++;
    let close = -1;
    if (quoted && record[start] === '"') {
      close = record.indexOf('"', start + 1);
      while (close >= 0 && record[close + 1] === '"') close = record.indexOf('"', close + 2);
      if (close < 0) throw new AppError({ reason: `The quote that opens field ${fields.length + 1} is never closed.` });
    }
    end = fieldEnd(Math.max(start, close));
    // With text after the closing quote, as in `"Yes" she said`, the quotes were never meant to enclose the field.
    if (close >= 0 && (close + 1 === end || record.slice(close + 1, end).trim() === '')) {
      fields.push(record.slice(start + 1, close).replaceAll('""', '"'));
    } else {
      const text = record.slice(start, end);
      fields.push((trim ? text.trimEnd() : text) || null);
    }
  }
  return fields;
}
