import { rowHash } from '../random';
import type { Sample } from '../recipe/query';

/** The `size` rows with the lowest hashes, ascending. `rows` is their ids, ascending, or the count of a whole table. */
export function sampleRows(rows: Uint32Array | number, { size, seed }: Sample): Uint32Array {
  const count = typeof rows === 'number' ? rows : rows.length;
  const idAt = typeof rows === 'number' ? (index: number) => index : (index: number) => rows[index]!;
  const wanted = Math.min(size, count);

  // Two counting passes find the highest hash that is kept, 16 bits each, without an array of them all.
  let [limit, remaining] = [0, wanted];
  for (const shift of [16, 0]) {
    const counts = new Uint32Array(2 ** 16);
    for (let index = 0; index < count; index++) {
      const hash = rowHash(seed, idAt(index));
      if (shift === 16 || hash >>> 16 === limit) counts[(hash >>> shift) & 0xffff]!++;
    }
    let digit = 0;
    while (remaining > counts[digit]!) remaining -= counts[digit++]!;
    limit = limit * 2 ** 16 + digit;
  }

  const sample = new Uint32Array(wanted);
  for (let index = 0, taken = 0; taken < wanted; index++)
    if (rowHash(seed, idAt(index)) <= limit) sample[taken++] = idAt(index);
  return sample;
}
