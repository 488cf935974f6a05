// Copies stretches of Arrow arrays into a new one, buffer by buffer. Arrow's builders would turn each value into a
// JavaScript object first, which is slow, loses precision, and needs `new Function`.
import { Data, Type, UnionMode, Vector, type DataType, type Dictionary, type Union } from 'apache-arrow';
import { AppError } from '../errors';

export interface Part {
  data: Data;
  /** Half-open ranges of positions, flat: `[start, end, start, end, …]`. */
  runs: number[];
}

type Offsets = Int32Array | BigInt64Array;
/** What every typed array can do, whichever its element is. */
interface Elements {
  [index: number]: number | bigint;
  set(source: Elements, offset: number): void;
  subarray(start: number, end: number): Elements;
}

const MAX_OFFSET = 2 ** 31 - 1;
/** Below this many elements, a loop beats making a view to copy from. */
const SHORT_RUN = 24;
/** A string view is 16 bytes. One of more than 12 bytes names, in its third word, the buffer that holds them. */
const VIEW = { bytes: 16, words: 4, inlineBytes: 12, bufferWord: 2, offsetWord: 3 };

function addRun(runs: number[], start: number, end: number): void {
  if (start === end) return;
  if (runs.at(-1) === start) runs[runs.length - 1] = end;
  else runs.push(start, end);
}

export function toRuns(indices: ArrayLike<number>): number[] {
  const runs: number[] = [];
  for (let at = 0; at < indices.length; at++) addRun(runs, indices[at]!, indices[at]! + 1);
  return runs;
}

function lengthOf(parts: Part[]): number {
  let length = 0;
  for (const { runs } of parts) for (let run = 0; run < runs.length; run += 2) length += runs[run + 1]! - runs[run]!;
  return length;
}

function forEachRow(parts: Part[], visit: (data: Data, index: number, target: number, part: number) => void): void {
  let target = 0;
  for (const [part, { data, runs }] of parts.entries()) {
    for (let run = 0; run < runs.length; run += 2) {
      for (let index = runs[run]!; index < runs[run + 1]!; index++) visit(data, index, target++, part);
    }
  }
}

function copyBits(parts: Part[], length: number, isSet: (data: Data, index: number) => boolean) {
  const bits = new Uint8Array(((length + 63) >> 6) << 3);
  let clearCount = 0;
  forEachRow(parts, (data, index, target) => {
    if (isSet(data, index)) bits[target >> 3]! |= 1 << (target & 7);
    else clearCount++;
  });
  return { bits, clearCount };
}

function copyValues(type: DataType, parts: Part[], stride: number): Elements {
  const values = new type.ArrayType(lengthOf(parts) * stride) as Elements;
  let target = 0;
  for (const { data, runs } of parts) {
    const source = data.values as Elements;
    for (let run = 0; run < runs.length; run += 2) {
      const start = runs[run]! * stride;
      const end = runs[run + 1]! * stride;
      if (end - start < SHORT_RUN) for (let at = start; at < end; at++) values[target + at - start] = source[at]!;
      else values.set(source.subarray(start, end), target);
      target += end - start;
    }
  }
  return values;
}

/** The new offsets of strings or lists, and the stretches of bytes or items that they point into. */
function copyOffsets(type: DataType, parts: Part[], length: number): { offsets: Offsets; inner: Part[] } {
  const offsets = new Int32Array(length + 1);
  const inner = parts.map(({ data }): Part => ({ data: data.children[0] ?? data, runs: [] }));
  let total = 0;
  forEachRow(parts, (data, index, target, part) => {
    const start = Number(data.valueOffsets[index]);
    const end = Number(data.valueOffsets[index + 1]);
    addRun(inner[part]!.runs, start, end);
    offsets[target + 1] = total += end - start;
  });
  if (total > MAX_OFFSET) throw new AppError({ reason: 'These rows hold more than 2 GB in one column.' });
  const large = [Type.LargeUtf8, Type.LargeBinary, Type.LargeList].includes(type.typeId);
  return { offsets: large ? BigInt64Array.from(offsets, BigInt) : offsets, inner };
}

/** Copies the long strings too, so that the result does not keep its sources alive. */
function copyViews(type: DataType, parts: Part[]): { views: Uint8Array; bytes: Uint8Array } {
  const views = copyValues(type, parts, VIEW.bytes) as unknown as Uint8Array;
  const words = new Int32Array(views.buffer);
  const pieces: Uint8Array[] = [];
  let byteCount = 0;
  forEachRow(parts, (data, index, target) => {
    const word = target * VIEW.words;
    if (!data.getValid(index)) words.fill(0, word, word + VIEW.words);
    const size = words[word]!;
    if (size <= VIEW.inlineBytes) return;
    const start = words[word + VIEW.offsetWord]!;
    pieces.push(data.variadicBuffers[words[word + VIEW.bufferWord]!]!.subarray(start, start + size));
    words[word + VIEW.bufferWord] = 0;
    words[word + VIEW.offsetWord] = byteCount;
    byteCount += size;
  });
  const bytes = new Uint8Array(byteCount);
  pieces.reduce((offset, piece) => (bytes.set(piece, offset), offset + piece.length), 0);
  return { views, bytes };
}

/** The array of a dictionary that holds entry `index`, and the entry's position there. */
function locateEntry(dictionary: Vector, index: number): Part {
  for (const data of dictionary.data) {
    if (index < data.length) return { data, runs: [index, index + 1] };
    index -= data.length;
  }
  throw new AppError({ reason: 'A value points past the end of its dictionary.', advice: 'The file is damaged.' });
}

/** Parts that share a dictionary keep it. Otherwise the entries in use are merged, and the indices rewritten. */
function copyDictionary(type: Dictionary, parts: Part[]): { indices: Elements; dictionary: Vector } {
  const indices = copyValues(type.indices, parts, 1);
  const shared = parts[0]?.data.dictionary;
  if (shared && parts.every(({ data }) => data.dictionary === shared)) return { indices, dictionary: shared };
  const entries: Part[] = [];
  const byValue = new Map<unknown, number>();
  const byIndex = parts.map(() => new Map<number, number>());
  forEachRow(parts, (data, index, target, part) => {
    const old = Number(indices[target]);
    let merged = data.getValid(index) ? byIndex[part]!.get(old) : 0;
    if (merged === undefined) {
      // Only strings are sure to be equal when their JavaScript values are.
      const value: unknown = data.dictionary!.get(old);
      merged = byValue.get(value) ?? entries.push(locateEntry(data.dictionary!, old)) - 1;
      if (typeof value === 'string') byValue.set(value, merged);
      byIndex[part]!.set(old, merged);
    }
    indices[target] = indices instanceof BigInt64Array || indices instanceof BigUint64Array ? BigInt(merged) : merged;
  });
  if (entries.length > 2 ** (type.indices.bitWidth - Number(type.indices.isSigned))) {
    throw new AppError({
      reason: `These rows have more categories than a ${type.indices.bitWidth}-bit index can hold.`,
    });
  }
  return { indices, dictionary: new Vector([copyRuns(type.dictionary, entries)]) };
}

function copyUnion(type: Union, parts: Part[], length: number): Data {
  const typeIds = new Int8Array(length);
  const offsets = type.mode === UnionMode.Dense ? new Int32Array(length) : undefined;
  const inner = type.children.map((_, child) =>
    parts.map(({ data, runs }): Part => ({ data: data.children[child]!, runs: offsets ? [] : runs })),
  );
  const counts = type.children.map(() => 0);
  forEachRow(parts, (data, index, target, part) => {
    const child = type.typeIdToChildIndex[(typeIds[target] = data.typeIds[index])]!;
    if (!offsets) return;
    addRun(inner[child]![part]!.runs, data.valueOffsets[index], data.valueOffsets[index] + 1);
    offsets[target] = counts[child]!++;
  });
  const children = type.children.map((field, child) => copyRuns(field.type, inner[child]!));
  return new Data(type as DataType, 0, length, 0, [offsets, undefined, undefined, typeIds], children);
}

/** One array of `type` that holds the runs of every part, in order. */
export function copyRuns(type: DataType, parts: Part[]): Data {
  const length = lengthOf(parts);
  if (type.typeId === Type.Null) return new Data(type, 0, length, length);
  if (type.typeId === Type.Union) return copyUnion(type as Union, parts, length);
  const validity = parts.some(({ data }) => data.nullCount > 0)
    ? copyBits(parts, length, (data, index) => data.typeId !== Type.Null && data.getValid(index))
    : { bits: new Uint8Array(0), clearCount: 0 };
  const make = (offsets?: Offsets, values?: unknown, children?: Data[], dictionary?: Vector, bytes?: Uint8Array[]) =>
    new Data(type, 0, length, validity.clearCount, [offsets, values, validity.bits], children, dictionary, bytes);
  const stride = new Data(type, 0, 0).stride;

  switch (type.typeId) {
    case Type.Bool: {
      const isTrue = ({ values, offset }: Data, at: number) =>
        ((values[(offset + at) >> 3] >> ((offset + at) & 7)) & 1) > 0;
      return make(undefined, copyBits(parts, length, isTrue).bits);
    }
    case Type.Utf8:
    case Type.LargeUtf8:
    case Type.Binary:
    case Type.LargeBinary: {
      const { offsets, inner } = copyOffsets(type, parts, length);
      return make(offsets, copyValues(type, inner, 1));
    }
    case Type.Utf8View:
    case Type.BinaryView: {
      const { views, bytes } = copyViews(type, parts);
      return make(undefined, views, [], undefined, [bytes]);
    }
    case Type.List:
    case Type.LargeList:
    case Type.Map: {
      const { offsets, inner } = copyOffsets(type, parts, length);
      return make(offsets, undefined, [copyRuns(type.children[0]!.type, inner)]);
    }
    case Type.FixedSizeList: {
      const inner = parts.map(({ data, runs }) => ({ data: data.children[0]!, runs: runs.map((at) => at * stride) }));
      return make(undefined, undefined, [copyRuns(type.children[0]!.type, inner)]);
    }
    case Type.Struct: {
      const inner = (child: number) => parts.map(({ data, runs }) => ({ data: data.children[child]!, runs }));
      return make(
        undefined,
        undefined,
        type.children.map((field, child) => copyRuns(field.type, inner(child))),
      );
    }
    case Type.Dictionary: {
      const { indices, dictionary } = copyDictionary(type as Dictionary, parts);
      return make(undefined, indices, [], dictionary);
    }
    default:
      return make(undefined, copyValues(type, parts, stride));
  }
}
