import { type Data, makeData, Utf8 } from 'apache-arrow';
import { buildData } from '../../../table/build';
import { QUOTE } from '../bytes';
import { fieldOf, type Shapes } from '../shape';
import type { Syntax } from '../syntax';
import { memberValue, memberWalker } from './members';
import { unescapeInto } from './strings';

/** Columns of records that indexing has skimmed. Members that are not asked for are only stepped over. */
export function readColumns(
  bytes: Uint8Array,
  bounds: number[],
  shapes: Shapes,
  convert: Syntax['convert'],
): Data[] | undefined {
  const rowCount = bounds.length / 2;
  // Where each row's value starts and ends; both 0 where it has none. A repeated key overwrites, as in Python.
  const spans = new Map(shapes.map(([name]) => [name, new Int32Array(bounds.length)]));
  let row = 0;
  const walk = memberWalker(bytes, (key, start, end) => {
    const column = spans.get(key);
    if (!column) return;
    column[2 * row] = start;
    column[2 * row + 1] = end;
  });
  for (; row < rowCount; row++) if (!walk(bounds[2 * row]!, bounds[2 * row + 1]!)) return undefined;

  return shapes.map(([name, shape]) => {
    const column = spans.get(name)!;
    if (shape.kind === 'string') return stringData(bytes, column);
    const values = Array.from({ length: rowCount }, (_, index) => {
      const end = column[2 * index + 1]!;
      const value = end === 0 ? null : memberValue(bytes, column[2 * index]!, end);
      return value === null ? null : convert(shape, value);
    });
    return buildData(fieldOf(name, shape), values);
  });
}

function stringData(bytes: Uint8Array, spans: Int32Array): Data {
  const length = spans.length / 2;
  let capacity = 0;
  for (let row = 0; row < length; row++) capacity += spans[2 * row + 1]! - spans[2 * row]!;
  const data = new Uint8Array(capacity);
  const valueOffsets = new Int32Array(length + 1);
  const nullBitmap = new Uint8Array(Math.ceil(length / 64) * 8);
  let [nullCount, written] = [0, 0];
  for (let row = 0; row < length; row++) {
    const start = spans[2 * row]!;
    if (start > 0 && bytes[start] === QUOTE) {
      written = unescapeInto(bytes, start + 1, spans[2 * row + 1]! - 1, data, written);
      nullBitmap[row >> 3]! |= 1 << (row & 7);
    } else nullCount++;
    valueOffsets[row + 1] = written;
  }
  return makeData({ type: new Utf8(), length, nullCount, nullBitmap, valueOffsets, data: data.subarray(0, written) });
}
