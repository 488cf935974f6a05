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

// At most 2 MiB of index, 10 MiB of entries and 8 MiB of overflow. When one fills up, the cache starts again.
const INDEX_BITS = 19;
const INDEX_MASK = (1 << INDEX_BITS) - 1;
const MAX_WORDS = 5 << (INDEX_BITS - 3);
const OVERFLOW_CAPACITY = 2 << 20;

/** Half a cache line, which for most words holds all that encoding needs. */
@unmanaged
export class Entry {
  key: v128;
  /** The first id; or, for a long word or many ids, the address of the ids, which a long word's bytes follow. */
  first: i32;
  second: i32;
  third: i32;
  count: i32;

  @inline get inlineIds(): v128 {
    return v128.load(changetype<usize>(this), offsetof<Entry>('first'));
  }

  @inline spells(start: i32, end: i32): bool {
    return Bytes.equal(this.first + this.count * i32(sizeof<i32>()), start, end - start);
  }
}

/**
 * The ids of the words seen so far. Entries lie in the order of arrival, which keeps the common words together on a few
 * pages of memory. A slot of the index has an entry's number, counted from 1, below more bits of the key's hash.
 */
@final
export class WordCache {
  private index: List<i32> = new List<i32>().reset(1 << INDEX_BITS);
  private entries: Records<Entry> = new Records<Entry>().ensure(MAX_WORDS + 1);
  private overflow: List<i32> = new List<i32>().reset(OVERFLOW_CAPACITY).reset(0);
  private wordCount: i32 = 0;

  constructor() {
    // Writing the index now saves a second page fault on each page that would be read first.
    this.clear();
  }

  @inline static shortKey(start: i32, length: i32): v128 {
    const inside = i8x16.lt_s(i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), i8x16.splat(i8(length)));
    return i8x16.replace_lane(v128.and(v128.load(start), inside), LENGTH_LANE, i8(length));
  }

  @inline static longKey(start: i32, end: i32): v128 {
    const hashAndLength = i64x2.replace_lane(i64x2.splat(Bytes.hash(start, end)), 1, end - start);
    return i8x16.replace_lane(hashAndLength, LENGTH_LANE, LONG_TAG);
  }

  /** The low bits pick the slot. */
  @inline private static hash(key: v128): i32 {
    const folded = u64(i64x2.extract_lane(key, 0)) ^ rotl<u64>(Bytes.mix(i64x2.extract_lane(key, 1)), 32);
    return rotl<i32>(i32(Bytes.mix(folded) >> 32), INDEX_BITS);
  }

  @inline find(key: v128): Entry | null {
    const hash = WordCache.hash(key);
    for (let at = hash, slot = this.index.at(at & INDEX_MASK); slot != 0; slot = this.index.at(++at & INDEX_MASK)) {
      if (((slot ^ hash) & ~INDEX_MASK) != 0) continue;
      const entry = this.entries.at(slot & INDEX_MASK);
      if (!v128.any_true(v128.xor(entry.key, key))) return entry;
    }
    return null;
  }

  /** Adds a word that `find` did not find, with the `count` ids at the address `ids`. */
  remember(key: v128, start: i32, end: i32, ids: i32, count: i32): void {
    const overflow = this.overflow;
    const spellingCount = end - start > MAX_SHORT_BYTES ? (end - start + 3) >> 2 : 0;
    if (this.wordCount == MAX_WORDS || overflow.length + count + spellingCount > OVERFLOW_CAPACITY) this.clear();

    const entry = this.entries.at(++this.wordCount);
    if (count <= INLINE_IDS && spellingCount == 0) {
      v128.store(changetype<usize>(entry), v128.load(ids), offsetof<Entry>('first'));
    } else {
      entry.first = overflow.end;
      overflow.append(ids, count);
      overflow.append(start, spellingCount);
    }
    entry.key = key;
    entry.count = count;

    const hash = WordCache.hash(key);
    let at = hash;
    while (this.index.at(at & INDEX_MASK) != 0) at++;
    this.index.put(at & INDEX_MASK, (hash & ~INDEX_MASK) | this.wordCount);
  }

  private clear(): void {
    memory.fill(this.index.data, 0, this.index.end - this.index.data);
    this.wordCount = this.overflow.length = 0;
  }
}
