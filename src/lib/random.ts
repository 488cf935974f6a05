/** The 32-bit finalizer of MurmurHash3. It is a bijection. */
function mix(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
  return (value ^ (value >>> 16)) >>> 0;
}

/**
 * The one source of randomness for shuffles and samples: order rows by this value, and take the first ones.
 * It is `mix(mix(seed + 0x9e3779b9) ^ rowId)` on unsigned 32-bit integers, which Python can repeat in four lines.
 * For one seed no two rows share a value, so there are no ties to break.
 */
export function rowHash(seed: number, rowId: number): number {
  return mix(mix((seed + 0x9e3779b9) >>> 0) ^ rowId);
}
