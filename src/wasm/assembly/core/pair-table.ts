import { allocate, Bytes, powerOfTwoAbove } from './memory';

// An entry packs its two keys and its value into 64 bits, so that a large table stays in the processor's cache.
const KEY_BITS: u64 = 21;
const VALUE_BITS: u64 = 22;
/** What `get` gives for a pair that is not there. It is above every value. */
export const ABSENT = (1 << 22) - 1;
const FREE: u64 = u64.MAX_VALUE;

/** The filter has 8 bits for each slot. */
const FILTER_BITS: u64 = 3;

/**
 * Maps two token ids, or two code points, to a number. Most pairs that BPE asks for are absent, and a filter with one bit
 * for each hash says so from an eighth of the memory.
 */
@final
export class PairTable {
  private entries: i32;
  private filter: i32;
  private lastSlot: i32;
  private shift: u64;

  constructor(maxCount: i32) {
    const slotCount = powerOfTwoAbove(maxCount + (maxCount >> 1) + 1);
    this.entries = allocate(i64(slotCount) * sizeof<u64>());
    this.filter = allocate(slotCount);
    this.lastSlot = slotCount - 1;
    this.shift = u64(64 - ctz(slotCount)) - FILTER_BITS;
    memory.fill(this.entries, u8(FREE), slotCount * i32(sizeof<u64>()));
  }

  @inline get(left: i32, right: i32): i32 {
    const key = PairTable.key(left, right);
    const hash = i32(Bytes.mix(key) >> this.shift);
    if (((i32(load<u8>(this.filter + (hash >> 3))) >> (hash & 7)) & 1) == 0) return ABSENT;
    return i32(load<u64>(this.addressOf(key, hash >> 3))) & ABSENT;
  }

  set(left: i32, right: i32, value: i32): void {
    const key = PairTable.key(left, right);
    const hash = i32(Bytes.mix(key) >> this.shift);
    store<u8>(this.filter + (hash >> 3), i32(load<u8>(this.filter + (hash >> 3))) | (1 << (hash & 7)));
    store<u64>(this.addressOf(key, hash >> 3), (key << VALUE_BITS) | u64(value));
  }

  /** For a table that is no longer used. An image leaves zeros out. */
  erase(): void {
    memory.fill(this.entries, 0, (this.lastSlot + 1) * i32(sizeof<u64>()));
    memory.fill(this.filter, 0, this.lastSlot + 1);
  }

  @inline private static key(left: i32, right: i32): u64 {
    return (u64(left) << KEY_BITS) | u64(right);
  }

  /** Of the entry that has the key, or of the free one where it belongs. */
  @inline private addressOf(key: u64, slot: i32): i32 {
    let entry = load<u64>(this.entries + slot * i32(sizeof<u64>()));
    while (entry >> VALUE_BITS != key && entry != FREE) {
      slot = (slot + 1) & this.lastSlot;
      entry = load<u64>(this.entries + slot * i32(sizeof<u64>()));
    }
    return this.entries + slot * i32(sizeof<u64>());
  }
}
