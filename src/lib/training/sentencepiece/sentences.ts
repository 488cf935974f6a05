import { encodeUtf8, textBytesAt, textCount, toTextBatch, type TextBatch } from '../../text/text-batch';

const NEWLINE = 0x0a;
/** SentencePiece writes this for a rare character while it trains, so it skips a line that already has one. */
const RESERVED_CHARACTER = encodeUtf8('\u2585');

export function holdsReservedCharacter(line: Uint8Array): boolean {
  const [first, second, third] = RESERVED_CHARACTER;
  for (let at = line.indexOf(first!); at >= 0; at = line.indexOf(first!, at + 1)) {
    if (line[at + 1] === second && line[at + 2] === third) return true;
  }
  return false;
}

/** The lines that SentencePiece would train on, had it read these texts from a file. */
export function selectSentences(
  batch: TextBatch,
  maxByteCount: number,
): { texts: TextBatch; skippedLineCount: number } {
  const sentences: Uint8Array[] = [];
  let skippedLineCount = 0;
  for (let index = 0; index < textCount(batch); index++) {
    const text = textBytesAt(batch, index);
    for (let start = 0; start < text.length;) {
      const newline = text.indexOf(NEWLINE, start);
      const line = text.subarray(start, newline < 0 ? text.length : newline);
      if (line.length > maxByteCount || holdsReservedCharacter(line)) skippedLineCount++;
      else if (line.length > 0) sentences.push(line);
      start += line.length + 1;
    }
  }
  return { texts: toTextBatch(sentences), skippedLineCount };
}
