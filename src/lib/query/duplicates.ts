import type { RecordBatch } from 'apache-arrow';
import { createXXHash128 } from 'hash-wasm';
import { stringifyJson } from '../json/stringify';
import type { Target } from '../recipe/query';
import { encodeUtf8 } from '../text/text-batch';
import { readField } from './field';
import { OCCURRENCE } from './plan';
import { joinKeys, orderByTier, sortRanges } from './sort';
import { TIER, valueKeys, type KeySource, type RowKeys } from './sort-keys';

/** At 128 bits, the chance that any two of a billion different values share a hash is below 1e-20. */
const HASH_BYTES = 16;
/** All ones, which is no number's key. */
const NAN_KEY = new Uint8Array(8).fill(0xff);

/** Keys of at most 16 bytes that are equal where the values are. A short value is its own key. */
export async function loadIdentityKeys(): Promise<(batch: RecordBatch, target: Target) => KeySource> {
  const hasher = await createXXHash128();
  return (batch, target) => {
    const field = readField(batch, target);
    const { starts, read } = field;
    const ofValue = valueKeys(field);
    const ofRow: KeySource = (row) => {
      if (!starts) return ofValue(row);
      const values = Array.from({ length: starts[row + 1]! - starts[row]! }, (_, at) => read(starts[row]! + at));
      return values.every((value) => value === null) ? TIER.null : encodeUtf8(stringifyJson(values));
    };
    return (row) => {
      const key = ofRow(row);
      if (typeof key === 'number') return key === TIER.nan ? NAN_KEY : key;
      return key.length < HASH_BYTES ? key : hasher.init().update(key).digest('binary');
    };
  };
}

/** Each row's `OCCURRENCE`, by row id. A null repeats nothing. */
export function findOccurrences(chunks: readonly RowKeys[], rowCount: number): Uint8Array {
  const keys = joinKeys(chunks);
  const { order, valueCount } = orderByTier(keys);
  const occurrences = new Uint8Array(rowCount);
  sortRanges(keys, order, [0, valueCount], false, (start, end) => {
    for (let at = start; at < end; at++)
      occurrences[keys.rowIds[order[at]!]!] = at === start ? OCCURRENCE.first : OCCURRENCE.later;
  });
  return occurrences;
}
