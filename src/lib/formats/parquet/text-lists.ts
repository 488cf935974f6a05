// Chats are lists of structs of strings. Those, and lists of strings, go through the kernels as flat columns do. This too
// declines whatever is unusual or wrong, and parquet-wasm then decodes it, or says why it cannot.
import { Data, DataType } from 'apache-arrow';
import { Declined, expectThat, WORD_BYTES, type Region } from '../../../wasm/pages';
import { spareBytes } from '../../table/spare-bytes';
import type { Decoders } from './decoders';
import { isKnown } from './flat/decode';
import { openDictionary, readIndices, unpack } from './flat/page';
import { CODEC, ENCODING, PAGE_TYPE, PAGE_V1, PAGE_V2 } from './format';
import type { LeafPages, Page } from './page-header';
import type { StoredColumn } from './schema-tree';

/** Definition levels, where everything is optional. A string that is there has the leaf's highest. */
const LEVEL = { nullList: 0, emptyList: 1, nullItem: 2, item: 3, field: 4 };
/** A list, its repeated group, and its item. */
const LIST_ELEMENTS = 3;

/** One leaf of the wanted rows. */
interface Items {
  /** Each row's first item, and the end. */
  starts: Int32Array;
  /** The definition level of each row's first entry, and of each item. */
  rowLevels: Uint8Array;
  itemLevels: Uint8Array;
  strings: { offsets: Int32Array; bytes: Uint8Array };
}

function openPage(decoders: Decoders, codec: number, { header, body }: Page) {
  const { kernels } = decoders;
  const data = header.data!;
  if (header.type === PAGE_TYPE.v2) {
    const middle = data.size(PAGE_V2.repetitionBytes, "the levels' size");
    const end = middle + data.size(PAGE_V2.definitionBytes, "the levels' size");
    expectThat(end <= body.length);
    const ownCodec = data.isFalse(PAGE_V2.isCompressed) ? CODEC.none : codec;
    const values = unpack(decoders, ownCodec, body.subarray(end), header.uncompressedBytes - end);
    return { repeats: kernels.put(body.subarray(0, middle)), levels: kernels.put(body.subarray(middle, end)), values };
  }
  expectThat([PAGE_V1.repetitionEncoding, PAGE_V1.definitionEncoding].every((id) => data.int(id) === ENCODING.rle));
  const page = unpack(decoders, codec, body, header.uncompressedBytes);
  function runsAt(start: number): Region {
    const end = start + WORD_BYTES + kernels.view().getUint32(start, true);
    expectThat(end <= page.end);
    return { start: start + WORD_BYTES, end };
  }
  const repeats = runsAt(page.start);
  const levels = runsAt(repeats.end);
  return { repeats, levels, values: { start: levels.end, end: page.end } };
}

function countOf(levels: Uint32Array, level: number): number {
  let count = 0;
  for (let at = 0; at < levels.length; at++) if (levels[at] === level) count++;
  return count;
}

function readItems(decoders: Decoders, leaf: LeafPages, present: number, start: number, end: number): Items {
  const { kernels } = decoders;
  kernels.reset();
  const pages = leaf.pages.filter(({ header }) => header.valueCount > 0);
  const mostItems = pages.reduce((sum, { header }) => sum + header.valueCount, 0);
  const wanted = kernels.allocate(mostItems * WORD_BYTES);
  const [starts, rowLevels] = [new Int32Array(end - start + 1), new Uint8Array(end - start)];
  const itemLevels = new Uint8Array(mostItems);
  const { entries, entryCount } = openDictionary(decoders, leaf);
  const entryAddresses = kernels.findStrings(entries, entryCount);
  // Rows count from `start`. The first page may begin inside one.
  let row = leaf.firstRow - start;
  let [itemCount, stringCount, previous] = [0, 0, LEVEL.nullItem];

  for (const page of pages) {
    if (row >= rowLevels.length) break;
    const { valueCount, encoding } = page.header;
    const opened = openPage(decoders, leaf.codec, page);
    const repeated = kernels.hybrid(opened.repeats, 1, valueCount);
    const defined = kernels.hybrid(opened.levels, 32 - Math.clz32(present), valueCount);
    expectThat(kernels.areBelow(defined, present + 1));
    const storedCount = countOf(kernels.words(defined), present);
    const found =
      encoding === ENCODING.plain
        ? kernels.findStrings(opened.values, storedCount)
        : kernels.lookUp(readIndices(kernels, opened.values, storedCount, entryCount), entryAddresses, 1);
    const [repeats, levels] = [kernels.words(repeated), kernels.words(defined)];
    const [addresses, kept] = [kernels.words(found), kernels.words(wanted)];
    if (page === pages[0]) {
      expectThat(repeats[0] === 0 || row < 0);
      row -= 1 - repeats[0]!;
    }
    for (let at = 0, next = 0; at < valueCount; at++) {
      const level = levels[at]!;
      if (repeats[at] !== 0) expectThat(level >= LEVEL.nullItem && previous >= LEVEL.nullItem);
      else if (++row >= rowLevels.length) break;
      else if (row >= 0) rowLevels[row] = level;
      previous = level;
      if (level === present) next++;
      if (row < 0) continue;
      if (level >= LEVEL.nullItem) itemLevels[itemCount++] = level;
      if (level === present) kept[stringCount++] = addresses[next - 1]!;
      starts[row + 1] = itemCount;
    }
  }
  expectThat(row >= rowLevels.length - 1);

  const { text, ends } = kernels.gatherText({ ...wanted, end: wanted.start + stringCount * WORD_BYTES }, spareBytes);
  const [offsets, stringEnds] = [new Int32Array(itemCount + 1), kernels.words(ends)];
  for (let item = 0, next = 0; item < itemCount; item++)
    offsets[item + 1] = itemLevels[item] === present ? stringEnds[next++]! : offsets[item]!;
  const strings = { offsets, bytes: text };
  return { starts, rowLevels, itemLevels: itemLevels.subarray(0, itemCount), strings };
}

/** An array with a null wherever the level is below `least`. */
function arrayOf(type: DataType, levels: Uint8Array, least: number, buffers: unknown[], children?: Data[]): Data {
  const validity = new Uint8Array(Math.ceil(levels.length / 64) * 8);
  let nullCount = 0;
  for (let at = 0; at < levels.length; at++) {
    if (levels[at]! >= least) validity[at >> 3]! |= 1 << (at & 7);
    else nullCount++;
  }
  const all = [buffers[0], buffers[1], nullCount > 0 ? validity : new Uint8Array(0)];
  return new Data(type, 0, levels.length, nullCount, all as unknown as Data['buffers'], children);
}

/** The rows `[start, end)` of a column. Undefined if this path declines them. */
export function decodeTextLists(
  decoders: Decoders,
  column: StoredColumn,
  type: DataType,
  leaves: LeafPages[],
  start: number,
  end: number,
): Data | undefined {
  if (!DataType.isList(type)) return undefined;
  const item: DataType = type.valueType;
  const fields = DataType.isStruct(item) ? item.children.map((field) => field.type) : undefined;
  const [textTypes, present] = fields ? [fields, LEVEL.field] : [[item], LEVEL.item];
  const isUsual =
    column.elements.length === LIST_ELEMENTS + (fields?.length ?? 0) &&
    column.leaves.every((leaf) => leaf.maxDefinition === present && leaf.maxRepetition === 1 && !leaf.valueBytes) &&
    textTypes.every((textType) => DataType.isUtf8(textType)) &&
    leaves.every(({ pages }) => pages.every(isKnown));
  if (!isUsual) return undefined;
  try {
    const read = leaves.map((leaf) => readItems(decoders, leaf, present, start, end));
    const { starts, rowLevels, itemLevels } = read[0]!;
    expectThat(read.every((other) => other.starts.every((first, row) => first === starts[row])));
    const texts = read.map(({ itemLevels: levels, strings }, at) =>
      arrayOf(textTypes[at]!, levels, present, [strings.offsets, strings.bytes]),
    );
    const items = fields ? arrayOf(item, itemLevels, LEVEL.item, [], texts) : texts[0]!;
    return arrayOf(type, rowLevels, LEVEL.emptyList, [starts], [items]);
  } catch (error) {
    if (error instanceof Declined) return undefined;
    throw error;
  }
}
