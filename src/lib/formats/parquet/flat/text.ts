import { Data, DataType } from 'apache-arrow';
import { WORD_BYTES } from '../../../../wasm/pages';
import { spareBytes } from '../../../table/spare-bytes';
import { openDictionary, readIndices } from './page';
import { type FlatRows, readPages, spreadOffsets } from './rows';

export function readText(rows: FlatRows, type: DataType): Data {
  const { decoders, leaf, start, end } = rows;
  const { kernels } = decoders;
  const wanted = kernels.allocate((end - start) * WORD_BYTES);
  const { entries, entryCount } = openDictionary(decoders, leaf);
  const entryAddresses = kernels.findStrings(entries, entryCount);

  const presence = readPages(rows, ({ values, isPlain, storedCount, from, to, earlierCount }) => {
    const addresses = isPlain
      ? kernels.findStrings(values, storedCount)
      : kernels.lookUp(readIndices(kernels, values, storedCount, entryCount), entryAddresses, 1);
    const found = kernels.words(addresses).subarray(from, to);
    kernels.words(wanted).set(found, earlierCount);
  });
  const present = { ...wanted, end: wanted.end - presence.nullCount * WORD_BYTES };
  const { text, ends } = kernels.gatherText(present, spareBytes);
  const offsets = new Int32Array(end - start + 1);
  offsets.set(kernels.words(ends), 1);
  spreadOffsets(offsets, presence);
  const buffers = [DataType.isLargeUtf8(type) ? widened(offsets) : offsets, text, presence.validity];
  return new Data(type, 0, end - start, presence.nullCount, buffers as unknown as Data['buffers']);
}

/** Without a BigInt for each. */
function widened(offsets: Int32Array): BigInt64Array {
  const halves = new Int32Array(2 * offsets.length);
  for (let at = 0; at < offsets.length; at++) halves[2 * at] = offsets[at]!;
  return new BigInt64Array(halves.buffer);
}
