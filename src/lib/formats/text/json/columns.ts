import { type Data, type Field, type List, makeData, type Struct, Utf8 } from 'apache-arrow';
import { buildData } from '../../../table/build';
import { spareBytes } from '../../../table/spare-bytes';
import { QUOTE } from '../bytes';
import { fieldOf, type Shape, type Shapes } from '../shape';
import type { Syntax } from '../syntax';
import { memberValue, memberWalker, walkItems } from './members';
import { Unescaper } from './strings';

type Convert = Syntax['convert'];
/** Where each row's value starts and ends; both 0 where it has none. */
type Spans = Int32Array | number[];

/** Columns of records that indexing has skimmed. Members that are not asked for are only stepped over. */
export function readColumns(bytes: Uint8Array, bounds: Spans, shapes: Shapes, convert: Convert): Data[] | undefined {
  const spans = new Map(shapes.map(([name]) => [name, new Int32Array(bounds.length)]));
  let row = 0;
  // A repeated key overwrites, as in Python.
  const walk = memberWalker(bytes, (key, start, end) => {
    const column = spans.get(key);
    if (!column) return;
    column[2 * row] = start;
    column[2 * row + 1] = end;
  });
  for (; row < bounds.length / 2; row++) if (!walk(bounds[2 * row]!, bounds[2 * row + 1]!)) return undefined;
  return shapes.map(([name, shape]) => valuesData(bytes, spans.get(name)!, fieldOf(name, shape), shape, convert));
}

/** Strings go from the file to Arrow as bytes, also those in lists and objects, such as a chat's. */
function valuesData(bytes: Uint8Array, spans: Spans, field: Field, shape: Shape, convert: Convert): Data {
  if (shape.kind === 'string') return stringData(bytes, spans);
  const direct = nestedData(bytes, spans, field, shape, convert);
  if (direct) return direct;
  const values = Array.from({ length: spans.length / 2 }, (_, index) => {
    const end = spans[2 * index + 1]!;
    const value = end === 0 ? null : memberValue(bytes, spans[2 * index]!, end);
    return value === null ? null : convert(shape, value);
  });
  return buildData(field, values);
}

/** Undefined unless every row has a list, or every row an object with members. */
function nestedData(bytes: Uint8Array, spans: Spans, { type }: Field, shape: Shape, convert: Convert) {
  const length = spans.length / 2;
  if (shape.kind === 'struct') {
    const members: Shapes = shape.keys.map((key, at) => [key, shape.members[at]!]);
    const children = readColumns(bytes, spans, members, convert);
    return children && makeData({ type: type as Struct, length, nullCount: 0, children });
  }
  if (shape.kind !== 'list') return undefined;
  const items: number[] = [];
  const addItem = (start: number, end: number) => void items.push(start, end);
  const valueOffsets = new Int32Array(length + 1);
  for (let row = 0; row < length; row++) {
    if (!walkItems(bytes, spans[2 * row]!, spans[2 * row + 1]!, addItem)) return undefined;
    valueOffsets[row + 1] = items.length / 2;
  }
  const child = valuesData(bytes, items, (type as List).valueField, shape.item, convert);
  return makeData({ type: type as List, length, nullCount: 0, valueOffsets, child });
}

function stringData(bytes: Uint8Array, spans: Spans): Data {
  const length = spans.length / 2;
  let capacity = 0;
  for (let row = 0; row < length; row++) capacity += spans[2 * row + 1]! - spans[2 * row]!;
  const data = spareBytes(capacity);
  const valueOffsets = new Int32Array(length + 1);
  const nullBitmap = new Uint8Array(Math.ceil(length / 64) * 8);
  const texts = new Unescaper(bytes, data);
  let nullCount = 0;
  for (let row = 0; row < length; row++) {
    const start = spans[2 * row]!;
    if (start > 0 && bytes[start] === QUOTE) {
      texts.add(start + 1, spans[2 * row + 1]! - 1);
      nullBitmap[row >> 3]! |= 1 << (row & 7);
    } else nullCount++;
    valueOffsets[row + 1] = texts.end;
  }
  return makeData({ type: new Utf8(), length, nullCount, nullBitmap, valueOffsets, data: data.subarray(0, texts.end) });
}
