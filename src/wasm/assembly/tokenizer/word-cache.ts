import { List, Records } from '../core/list';
import { Bytes } from '../core/memory';

/** A word up to this long is its own key; the key's last byte holds the length. */
export const MAX_SHORT_BYTES = 15;
/** Longer words hardly ever repeat. */
export const MAX_CACHED_BYTES = 256;
export const INLINE_IDS = 3;
/** In place of a length, this marks a key that is the hash of a longer word. */
const LONG_TAG: i8 = -1;
const LENGTH_LANE: u8 = 15;

// 16 MiB of slots and 8 MiB of overflow. When either fills up, the cache starts again.
const SLOT_BITS = 19;
const MAX_WORDS = 5 << (SLOT_BITS - 3);
const OVERFLOW_CAPACITY = 2 << 20;

/** Half a cache line, which for most words holds all that encoding needs. */
@unmanaged
export class Slot {
  key: v128;
  /** The first id; or, for a long word or many ids, the address of the ids, which a long word's bytes follow. */
  first: i32;
  second: i32;
  third: i32;
  count: i32;

  @inline get inlineIds(): v128 {
    return v128.load(changetype<usize>(this), offsetof<Slot>('first'));
  }

  @inline get isFree(): bool {
    return !v128.any_true(this.key);
  }

  @inline spells(start: i32, end: i32): bool {
    return Bytes.equal(this.first + this.count * i32(sizeof<i32>()), start, end - start);
  }
}

/** The ids of the words seen so far. */
@final
export class WordCache {
  private slots: Records<Slot> = new Records<Slot>().ensure(1 << SLOT_BITS);
  private overflow: List<i32> = new List<i32>().reset(OVERFLOW_CAPACITY).reset(0);
  private wordCount: i32 = 0;

  @inline static shortKey(start: i32, length: i32): v128 {
    const inside = i8x16.lt_s(i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), i8x16.splat(i8(length)));
    return i8x16.replace_lane(v128.and(v128.load(start), inside), LENGTH_LANE, i8(length));
  }

  @inline static longKey(start: i32, end: i32): v128 {
    const hashAndLength = i64x2.replace_lane(i64x2.splat(Bytes.hash(start, end)), 1, end - start);
    return i8x16.replace_lane(hashAndLength, LENGTH_LANE, LONG_TAG);
  }

  /** The slot that has the key, or the free one where it belongs. */
  @inline find(key: v128): Slot {
    const folded = u64(i64x2.extract_lane(key, 0)) ^ rotl<u64>(Bytes.mix(i64x2.extract_lane(key, 1)), 32);
    let index = i32(Bytes.mix(folded) >> (64 - SLOT_BITS));
    let slot = this.slots.at(index);
    while (v128.any_true(v128.xor(slot.key, key)) && !slot.isFree) {
      index = (index + 1) & ((1 << SLOT_BITS) - 1);
      slot = this.slots.at(index);
    }
    return slot;
  }

  /** Fills the slot that `find` gave with the `count` ids at the address `ids`. */
  remember(slot: Slot, key: v128, start: i32, end: i32, ids: i32, count: i32): void {
    const overflow = this.overflow;
    const spellingCount = end - start > MAX_SHORT_BYTES ? (end - start + 3) >> 2 : 0;
    if (this.wordCount == MAX_WORDS || overflow.length + count + spellingCount > OVERFLOW_CAPACITY) {
      memory.fill(changetype<usize>(this.slots.at(0)), 0, offsetof<Slot>() << SLOT_BITS);
      this.wordCount = overflow.length = 0;
      return;
    }
    if (count <= INLINE_IDS && spellingCount == 0) {
      v128.store(changetype<usize>(slot), v128.load(ids), offsetof<Slot>('first'));
    } else {
      slot.first = overflow.end;
      overflow.append(ids, count);
      overflow.append(start, spellingCount);
    }
    slot.key = key;
    slot.count = count;
    this.wordCount++;
  }
}
