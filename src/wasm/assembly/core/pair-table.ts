import { List } from './list';
import { Bytes, powerOfTwoAbove } from './memory';

// An entry packs its two keys and its value into 64 bits, so that a large table stays in the processor's cache.
const KEY_BITS: u64 = 21;
const VALUE_BITS: u64 = 22;
/** What `get` gives for a pair that is not there. It is above every value. */
export const ABSENT = (1 << 22) - 1;
const FREE: u64 = u64.MAX_VALUE;

/** Maps two token ids, or two code points, to a number. */
@final
export class PairTable {
  private entries: List<u64>;
  private shift: u64;

  constructor(maxCount: i32) {
    const entries = new List<u64>().reset(powerOfTwoAbove(maxCount * 2 + 2));
    memory.fill(entries.data, u8(FREE), entries.end - entries.data);
    this.entries = entries;
    this.shift = u64(64 - ctz(entries.length));
  }

  @inline get(left: i32, right: i32): i32 {
    return i32(this.entries.at(this.indexOf(PairTable.key(left, right)))) & ABSENT;
  }

  set(left: i32, right: i32, value: i32): void {
    const key = PairTable.key(left, right);
    this.entries.put(this.indexOf(key), (key << VALUE_BITS) | u64(value));
  }

  @inline private static key(left: i32, right: i32): u64 {
    return (u64(left) << KEY_BITS) | u64(right);
  }

  @inline private indexOf(key: u64): i32 {
    const entries = this.entries;
    let index = i32(Bytes.mix(key) >> this.shift);
    let entry = entries.at(index);
    while (entry >> VALUE_BITS != key && entry != FREE) {
      index = (index + 1) & (entries.length - 1);
      entry = entries.at(index);
    }
    return index;
  }
}
