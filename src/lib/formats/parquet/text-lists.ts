// Chats are lists of structs of strings. Those, and lists of strings, go through the kernels as flat columns do. This too
// declines whatever is unusual or wrong, and parquet-wasm then decodes it, or says why it cannot.
import { Data, DataType } from 'apache-arrow';
import { Declined, expectThat, WORD_BYTES, type Region } from '../../../wasm/pages';
import { spareBytes } from '../../table/spare-bytes';
import type { Decoders } from './decoders';
import { isKnown } from './flat/decode';
import { openDictionary, readIndices, unpack } from './flat/page';
import type { Presence } from './flat/rows';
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

/** Goes through a leaf's entries, page after page. Its loop stands alone, so that an engine optimizes nothing else. */
class EntryWalk {
  readonly starts: Int32Array;
  readonly rowLevels: Uint8Array;
  readonly itemLevels: Uint8Array;
  /** Counted from the first that is wanted. */
  row: number;
  itemCount = 0;
  stringCount = 0;
  #previous = LEVEL.nullItem;

  constructor(firstRow: number, rowCount: number, mostItems: number) {
    this.starts = new Int32Array(rowCount + 1);
    this.rowLevels = new Uint8Array(rowCount);
    this.itemLevels = new Uint8Array(mostItems);
    this.row = firstRow;
  }

  /** Adds to `kept` those of the page's `addresses` that the wanted rows have. */
  addPage(repeats: Uint32Array, levels: Uint32Array, present: number, addresses: Uint32Array, kept: Uint32Array): void {
    const { starts, rowLevels, itemLevels } = this;
    for (let at = 0, next = 0; at < levels.length; at++) {
      const level = levels[at]!;
      if (repeats[at] !== 0) expectThat(level >= LEVEL.nullItem && this.#previous >= LEVEL.nullItem);
      else if (++this.row >= rowLevels.length) return;
      else if (this.row >= 0) rowLevels[this.row] = level;
      this.#previous = level;
      if (level === present) next++;
      if (this.row < 0) continue;
      if (level >= LEVEL.nullItem) itemLevels[this.itemCount++] = level;
      if (level === present) kept[this.stringCount++] = addresses[next - 1]!;
      starts[this.row + 1] = this.itemCount;
    }
  }
}

function offsetsOf(itemLevels: Uint8Array, present: number, stringEnds: Uint32Array): Int32Array {
  const offsets = new Int32Array(itemLevels.length + 1);
  for (let item = 0, next = 0; item < itemLevels.length; item++)
    offsets[item + 1] = itemLevels[item] === present ? stringEnds[next++]! : offsets[item]!;
  return offsets;
}

function readItems(decoders: Decoders, leaf: LeafPages, present: number, start: number, end: number): Items {
  const { kernels } = decoders;
  kernels.reset();
  const pages = leaf.pages.filter(({ header }) => header.valueCount > 0);
  const mostItems = pages.reduce((sum, { header }) => sum + header.valueCount, 0);
  const wanted = kernels.allocate(mostItems * WORD_BYTES);
  const { entries, entryCount } = openDictionary(decoders, leaf);
  const entryAddresses = kernels.findStrings(entries, entryCount);
  const walk = new EntryWalk(leaf.firstRow - start, end - start, mostItems);

  for (const page of pages) {
    if (walk.row >= end - start) break;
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
    const repeats = kernels.words(repeated);
    // The first page may begin inside a row.
    if (page === pages[0]) {
      expectThat(repeats[0] === 0 || walk.row < 0);
      walk.row -= 1 - repeats[0]!;
    }
    walk.addPage(repeats, kernels.words(defined), present, kernels.words(found), kernels.words(wanted));
  }
  expectThat(walk.row >= end - start - 1);

  const kept = { ...wanted, end: wanted.start + walk.stringCount * WORD_BYTES };
  const { text, ends } = kernels.gatherText(kept, spareBytes);
  const itemLevels = walk.itemLevels.subarray(0, walk.itemCount);
  const strings = { offsets: offsetsOf(itemLevels, present, kernels.words(ends)), bytes: text };
  return { starts: walk.starts, rowLevels: walk.rowLevels, itemLevels, strings };
}

function validityOf(levels: Uint8Array, least: number): Presence {
  let hasNull = false;
  for (let level = 0; level < least; level++) hasNull ||= levels.includes(level);
  const validity = new Uint8Array(hasNull ? Math.ceil(levels.length / 64) * 8 : 0);
  let nullCount = 0;
  for (let at = 0; hasNull && at < levels.length; at++) {
    if (levels[at]! >= least) validity[at >> 3]! |= 1 << (at & 7);
    else nullCount++;
  }
  return { validity, nullCount };
}

/** An array with a null wherever the level is below `least`. */
function arrayOf(type: DataType, levels: Uint8Array, least: number, buffers: unknown[], children?: Data[]): Data {
  const { validity, nullCount } = validityOf(levels, least);
  const all = [buffers[0], buffers[1], validity];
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
