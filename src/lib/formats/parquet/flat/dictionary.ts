// A column of few different strings, such as a source or a language, as the dictionary that it is stored as. A reader
// that only groups or compares the rows then looks at each string once.
import { Data, Dictionary, Int32, Utf8, Vector } from 'apache-arrow';
import { WORD_BYTES } from '../../../../wasm/pages';
import { spareBytes } from '../../../table/spare-bytes';
import { MAX_KEPT_DICTIONARY } from '../../../table/types';
import { isDictionaryEncoding, PAGE_TYPE } from '../format';
import type { LeafPages } from '../page-header';
import { openDictionary, readIndices } from './page';
import { type FlatRows, readPages, spreadValues } from './rows';

export function hasSmallDictionary({ pages: [first, ...rest] }: LeafPages): boolean {
  const entryCount = first?.header.type === PAGE_TYPE.dictionary ? first.header.entryCount! : 0;
  const isSmall = entryCount > 0 && entryCount <= MAX_KEPT_DICTIONARY;
  return isSmall && rest.every(({ header }) => header.data && isDictionaryEncoding(header.encoding));
}

function readEntries({ decoders, leaf }: FlatRows): Data {
  const { kernels } = decoders;
  const { entries, entryCount } = openDictionary(decoders, leaf);
  const { text, ends } = kernels.gatherText(kernels.findStrings(entries, entryCount));
  const offsets = new Int32Array(entryCount + 1);
  offsets.set(kernels.words(ends), 1);
  return new Data(new Utf8(), 0, entryCount, 0, [offsets, text]);
}

/** For a leaf that `hasSmallDictionary`. */
export function readDictionary(rows: FlatRows): Data {
  const { kernels } = rows.decoders;
  const entries = readEntries(rows);
  const rowCount = rows.end - rows.start;
  const indices = new Int32Array(spareBytes(rowCount * WORD_BYTES).buffer, 0, rowCount);
  const presence = readPages(rows, ({ values, storedCount, from, to, earlierCount }) => {
    const stored = readIndices(kernels, values, storedCount, entries.length);
    indices.set(kernels.words(stored).subarray(from, to), earlierCount);
    kernels.reset();
  });
  spreadValues(indices, 1, presence);
  const type = new Dictionary(entries.type, new Int32());
  const { nullCount, validity } = presence;
  return new Data(type, 0, indices.length, nullCount, [undefined, indices, validity], [], new Vector([entries]));
}

/** The most bytes that a row of such an array takes once it is a string. */
export function longestEntry({ dictionary }: Data): number {
  const offsets = dictionary!.data[0]!.valueOffsets as Int32Array;
  return offsets.reduce((most, end, at) => Math.max(most, end - (offsets[at - 1] ?? end)), 0);
}
