// Reads some rows of an IPC array, fetching only their bytes. Every offset and index is checked, since the code that
// uses the array trusts them.
import { Data, DataType, Type, type Union, UnionMode, type Vector } from 'apache-arrow';
import { formatBytes } from '../../format';
import { MAX_RECORD_BYTES } from '../../limits';
import { copyRuns, toRuns } from '../../table/copy-runs';
import { hasOffsets, nullData, offsetsClass, strideOf, valuesClass } from '../../table/null-data';
import { Damage } from '../damage';
import type { ArrayPlace } from './array-places';

export interface ArraySource {
  isVersion5: boolean;
  bytes(buffer: number, start: number, end?: number): Promise<Uint8Array>;
  dictionary(id: number): Promise<Vector>;
}

type Numbers = ArrayLike<number | bigint> & Iterable<number | bigint>;
type ItemsClass = { new (buffer: ArrayBufferLike, offset: number, length: number): Numbers; BYTES_PER_ELEMENT: number };

/** Arrays of nulls and of runs take no bytes, so nothing else bounds what a damaged offset can ask for. */
const MAX_ITEMS = 2 ** 28;

/** The fault of one row, whose neighbours can be read without it. */
export class ValueTooLong extends Damage {}

function checkValueLength(byteCount: number): void {
  if (byteCount <= MAX_RECORD_BYTES) return;
  throw new ValueTooLong(`a value holds ${formatBytes(byteCount)}, and the limit is ${MAX_RECORD_BYTES / 2 ** 20} MB`);
}

function check(condition: boolean, what: string): void {
  if (!condition) throw new Damage(`${what} is out of range`);
}

async function readItems(
  source: ArraySource,
  buffer: number,
  start: number,
  end: number,
  Items: ItemsClass,
): Promise<Numbers> {
  const read = await source.bytes(buffer, start * Items.BYTES_PER_ELEMENT, end * Items.BYTES_PER_ELEMENT);
  const bytes = read.byteOffset % Items.BYTES_PER_ELEMENT === 0 ? read : new Uint8Array(read);
  return new Items(bytes.buffer, bytes.byteOffset, end - start);
}

async function readBits(source: ArraySource, buffer: number, start: number, end: number): Promise<Uint8Array> {
  const bytes = await source.bytes(buffer, Math.floor(start / 8), Math.ceil(end / 8));
  const shift = start % 8;
  return shift === 0 ? bytes : bytes.map((byte, at) => (byte >> shift) | ((bytes[at + 1] ?? 0) << (8 - shift)));
}

const offsetsOf = (type: DataType, offsets: number[]): Numbers =>
  offsetsClass(type) === Int32Array ? Int32Array.from(offsets) : BigInt64Array.from(offsets, BigInt);

export async function readArray(source: ArraySource, place: ArrayPlace, start: number, end: number): Promise<Data> {
  const { type, buffer, children } = place;
  const length = end - start;
  check(start >= 0 && length >= 0 && end <= place.length && length <= MAX_ITEMS, 'an offset');
  if (length === 0 || type.typeId === Type.Null) return nullData(type, length);
  if (place.layout === 'run-ends') return readRuns(source, place, start, end);
  if (DataType.isUnion(type)) return readUnion(source, place, start, end);

  const validity = place.nullCount === 0 ? new Uint8Array(0) : await readBits(source, buffer, start, end);
  const make = (offsets?: Numbers, values?: Numbers, arrays?: Data[], dictionary?: Vector, variadic?: Uint8Array[]) =>
    new Data(
      type,
      0,
      length,
      place.nullCount === 0 ? 0 : -1,
      [offsets, values, validity],
      arrays,
      dictionary,
      variadic,
    );
  const stride = strideOf(type);

  if (place.layout === 'list-view') {
    const { offsets, items } = await readListViews(source, place, start, end);
    return make(offsetsOf(type, offsets), undefined, [items]);
  }
  if (hasOffsets(type)) {
    const stored = Array.from(await readItems(source, buffer + 1, start, end + 1, offsetsClass(type)), Number);
    const [first, last] = [stored[0]!, stored[length]!];
    check(
      stored.every((offset, at) => offset >= (stored[at - 1] ?? 0)),
      'an offset',
    );
    const offsets = offsetsOf(
      type,
      stored.map((offset) => offset - first),
    );
    if (children[0]) return make(offsets, undefined, [await readArray(source, children[0], first, last)]);
    for (let at = 0; at < length; at++) checkValueLength(stored[at + 1]! - stored[at]!);
    return make(offsets, await source.bytes(buffer + 2, first, last));
  }
  if (type.typeId === Type.Struct || type.typeId === Type.FixedSizeList) {
    return make(
      undefined,
      undefined,
      await Promise.all(children.map((child) => readArray(source, child, start * stride, end * stride))),
    );
  }
  if (type.typeId === Type.Bool) return make(undefined, await readBits(source, buffer + 1, start, end));

  const values = await readItems(source, buffer + 1, start * stride, end * stride, valuesClass(type) as ItemsClass);
  if (DataType.isDictionary(type)) {
    const data = make(undefined, values, [], await source.dictionary(type.id));
    for (let at = 0; at < length; at++) {
      check((values[at]! >= 0 && values[at]! < data.dictionary!.length) || !data.getValid(at), 'a dictionary index');
    }
    return data;
  }
  if (type.typeId !== Type.Utf8View && type.typeId !== Type.BinaryView) return make(undefined, values);
  const { views, variadic } = await readViewed(source, place, make(undefined, values));
  return make(undefined, views, [], undefined, variadic);
}

/** The stretch of each data buffer that these string views point into, and the views rebased to it. */
async function readViewed(
  source: ArraySource,
  place: ArrayPlace,
  data: Data,
): Promise<{ views: Uint8Array; variadic: Uint8Array[] }> {
  const [WORDS, INLINE_BYTES, BUFFER_WORD, OFFSET_WORD] = [4, 12, 2, 3];
  const views = new Uint8Array(data.values as Uint8Array);
  const words = new Int32Array(views.buffer);
  const spans = new Map<number, { position: number; start: number; end: number }>();
  const long: number[] = [];
  for (let word = 0; word < words.length; word += WORDS) {
    if (!data.getValid(word / WORDS)) words.fill(0, word, word + WORDS);
    const [size, buffer, start] = [words[word]!, words[word + BUFFER_WORD]!, words[word + OFFSET_WORD]!];
    check(size >= 0 && (size <= INLINE_BYTES || (buffer >= 0 && buffer < place.variadicCount)), 'a string view');
    if (size <= INLINE_BYTES) continue;
    checkValueLength(size);
    const span = spans.get(buffer) ?? { position: spans.size, start, end: start };
    spans.set(buffer, { ...span, start: Math.min(span.start, start), end: Math.max(span.end, start + size) });
    long.push(word);
  }
  for (const word of long) {
    const span = spans.get(words[word + BUFFER_WORD]!)!;
    words[word + BUFFER_WORD] = span.position;
    words[word + OFFSET_WORD]! -= span.start;
  }
  const variadic = await Promise.all(
    [...spans].map(([buffer, span]) => source.bytes(place.buffer + 2 + buffer, span.start, span.end)),
  );
  return { views, variadic };
}

/** List views may overlap and come in any order. Their items are copied into a plain list's. */
async function readListViews(source: ArraySource, place: ArrayPlace, start: number, end: number) {
  const read = async (buffer: number) =>
    Array.from(await readItems(source, buffer, start, end, offsetsClass(place.type)), Number);
  const [starts, sizes] = await Promise.all([read(place.buffer + 1), read(place.buffer + 2)]);
  const offsets = [0];
  let [first, last] = [Infinity, 0];
  for (const [at, size] of sizes.entries()) {
    offsets.push(offsets[at]! + size);
    check(size >= 0 && offsets[at + 1]! <= MAX_ITEMS, "a list's size");
    if (size > 0) [first, last] = [Math.min(first, starts[at]!), Math.max(last, starts[at]! + size)];
  }
  const data = await readArray(source, place.children[0]!, Math.min(first, last), last);
  const runs = sizes.flatMap((size, at) => (size > 0 ? [starts[at]! - first, starts[at]! - first + size] : []));
  return { offsets, items: copyRuns(data.type, [{ data, runs }]) };
}

async function readRuns(
  source: ArraySource,
  { children, type }: ArrayPlace,
  start: number,
  end: number,
): Promise<Data> {
  const ends = (await readArray(source, children[0]!, 0, children[0]!.length)).values as Numbers;
  let run = 0;
  const runs = Array.from({ length: end - start }, (_, at) => {
    while (run < ends.length && ends[run]! <= start + at) run++;
    return run;
  });
  const data = await readArray(source, children[1]!, runs[0]!, run + 1);
  return copyRuns(type, [{ data, runs: toRuns(runs.map((at) => at - runs[0]!)) }]);
}

async function readUnion(source: ArraySource, place: ArrayPlace, start: number, end: number): Promise<Data> {
  const type = place.type as Union;
  const buffer = place.buffer + (source.isVersion5 ? 0 : 1);
  const typeIds = await readItems(source, buffer, start, end, Int8Array);
  const childOf = Array.from(typeIds, (id) => type.typeIdToChildIndex[Number(id)] ?? -1);
  check(!childOf.includes(-1), "a union's type");
  const spans = place.children.map(() => ({ start, end }));
  let offsets: Int32Array | undefined;
  if (type.mode === UnionMode.Dense) {
    const stored = Array.from(await readItems(source, buffer + 1, start, end, Int32Array), Number);
    for (const [child, span] of spans.entries()) {
      const own = stored.filter((_, at) => childOf[at] === child);
      span.start = own.reduce((least, offset) => Math.min(least, offset), own[0] ?? 0);
      span.end = own.reduce((most, offset) => Math.max(most, offset + 1), 0);
    }
    offsets = Int32Array.from(stored, (offset, at) => offset - spans[childOf[at]!]!.start);
  }
  const children = await Promise.all(
    place.children.map((child, at) => readArray(source, child, spans[at]!.start, spans[at]!.end)),
  );
  return new Data(place.type, 0, end - start, 0, [offsets, undefined, undefined, typeIds], children);
}
