import type { RecordBatch } from 'apache-arrow';
import { stringifyJson } from '../json/stringify';
import { cellReader, findColumn } from '../text/cells';
import { readConversation } from '../text/conversation';
import { extractTexts, type ExtractedTexts } from '../text/extract';
import { toTextBatch } from '../text/text-batch';
import { FLAG } from './flags';

/** A string as it is, and anything else as JSON, so that roles and tool calls count too. Nothing for null. */
function exactTexts(batch: RecordBatch, name: string): ExtractedTexts {
  if (findColumn(batch, name).type.kind === 'string') return extractTexts(batch, name);
  const read = cellReader(batch, name);
  const texts = Array.from({ length: batch.numRows }, (_, row) => {
    const value = read(row) ?? '';
    return typeof value === 'string' ? value : stringifyJson(readConversation(value) ?? value);
  });
  return { texts: toTextBatch(texts), rowStarts: new Uint32Array(batch.numRows + 1).map((_, row) => row) };
}

/** Folds `bytes[start, end)` into the two 32-bit lanes at `hashes[at]`. Each step of a lane can be undone. */
function fold(hashes: Int32Array, at: number, bytes: DataView, start: number, end: number, column: number): void {
  let low = hashes[at]! ^ (end - start);
  let high = hashes[at + 1]! + column + 1;
  for (let next = start; next < end; next += 4) {
    let word = 0;
    if (next + 4 <= end) word = bytes.getInt32(next, true);
    else for (let byte = next; byte < end; byte++) word = (word << 8) | bytes.getUint8(byte);
    low = Math.imul(low ^ word, 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul((high + word) ^ low, 0x85ebca77);
    high ^= high >>> 13;
  }
  hashes[at] = low;
  hashes[at + 1] = high;
}

/** Two words for each row: a 64-bit hash of its text. It is 0 for a row without any, which repeats nothing. */
export function hashRows(batch: RecordBatch, columns: string[]): Int32Array {
  const hashes = new Int32Array(2 * batch.numRows);
  for (const [column, name] of columns.entries()) {
    const { texts, rowStarts } = exactTexts(batch, name);
    const bytes = new DataView(texts.bytes.buffer, texts.bytes.byteOffset, texts.bytes.byteLength);
    for (let row = 0; row < batch.numRows; row++) {
      const [start, end] = [texts.offsets[rowStarts[row]!]!, texts.offsets[rowStarts[row + 1]!]!];
      if (end > start) fold(hashes, 2 * row, bytes, start, end, column);
    }
  }
  return hashes;
}

/** By row: `duplicate` if an earlier row has its hash, and `overlap` if one of `others` does. */
export function findRepeats(hashes: Int32Array, others: Int32Array): Int32Array<ArrayBuffer> {
  const rowCount = hashes.length / 2;
  const flags = new Int32Array(rowCount);
  // Open addressing, at most half full. A slot holds the first row with a hash, plus one.
  const slots = new Uint32Array(2 ** Math.ceil(Math.log2(2 * rowCount + 2)));
  function slotOf(low: number, high: number): number {
    for (let slot = high & (slots.length - 1); ; slot = (slot + 1) & (slots.length - 1)) {
      const row = slots[slot]! - 1;
      if (row < 0 || (hashes[2 * row] === low && hashes[2 * row + 1] === high)) return slot;
    }
  }
  const firstRows = new Uint32Array(rowCount);
  for (let row = 0; row < rowCount; row++) {
    const [low, high] = [hashes[2 * row]!, hashes[2 * row + 1]!];
    firstRows[row] = low === 0 && high === 0 ? row : (slots[slotOf(low, high)] ||= row + 1) - 1;
  }
  for (let at = 0; at < others.length; at += 2) {
    const row = slots[slotOf(others[at]!, others[at + 1]!)]! - 1;
    if (row >= 0) flags[row] = FLAG.overlap;
  }
  for (let row = 0; row < rowCount; row++)
    if (firstRows[row] !== row) flags[row] = flags[firstRows[row]!]! | FLAG.duplicate;
  return flags;
}
