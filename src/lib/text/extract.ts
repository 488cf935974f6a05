import { DataType, type Data, type RecordBatch } from 'apache-arrow';
import { columnIndex } from '../table/column-index';
import { cellReader, findColumn } from './cells';
import { valueTexts } from './conversation';
import { toTextBatch, type TextBatch } from '../bytes/text-batch';

export interface ExtractedTexts {
  texts: TextBatch;
  /** Row `i` has the texts `[rowStarts[i], rowStarts[i + 1])`. With a selection, `i` counts the selected rows. */
  rowStarts: Uint32Array;
}

/** Strings stay bytes, and where they already lie end to end they are not even copied. */
function extractStrings(data: Data, selected: Uint32Array | undefined): ExtractedTexts {
  const bytes = data.values as Uint8Array;
  const stored = data.valueOffsets as Int32Array | BigInt64Array;
  const rowCount = selected?.length ?? data.length;
  const rowStarts = new Uint32Array(rowCount + 1);
  const starts = new Int32Array(rowCount + 1);
  const ends = new Int32Array(rowCount);
  const hasNulls = data.nullCount > 0;
  let count = 0;
  let adjacent = true;
  for (let row = 0; row < rowCount; row++) {
    const index = selected ? selected[row]! : row;
    if (!hasNulls || data.getValid(index)) {
      starts[count] = Number(stored[index]);
      ends[count] = Number(stored[index + 1]);
      adjacent &&= count === 0 || starts[count] === ends[count - 1];
      count++;
    }
    rowStarts[row + 1] = count;
  }
  if (!adjacent) {
    const parts = Array.from({ length: count }, (_, text) => bytes.subarray(starts[text], ends[text]));
    return { texts: toTextBatch(parts), rowStarts };
  }
  starts[count] = ends[count - 1] ?? 0;
  return { texts: { bytes, offsets: starts.subarray(0, count + 1) }, rowStarts };
}

/** A column's texts, of all rows or of those at the `selected` positions. */
export function extractTexts(batch: RecordBatch, column: string, selected?: Uint32Array): ExtractedTexts {
  const { type } = findColumn(batch, column);
  const data = batch.data.children[columnIndex(batch.schema, column)]!;
  if (type.kind === 'string' && (DataType.isUtf8(data.type) || DataType.isLargeUtf8(data.type))) {
    return extractStrings(data, selected);
  }
  const read = cellReader(batch, column);
  const rowCount = selected?.length ?? batch.numRows;
  const rowStarts = new Uint32Array(rowCount + 1);
  const texts: string[] = [];
  for (let row = 0; row < rowCount; row++) {
    for (const text of valueTexts(read(selected ? selected[row]! : row))) texts.push(text);
    rowStarts[row + 1] = texts.length;
  }
  return { texts: toTextBatch(texts), rowStarts };
}
