import { List, Records } from '../core/list';
import { Bytes } from '../core/memory';

/** A word up to this long is its own key, in two halves. The key's last byte holds the length. */
export const MAX_SHORT_BYTES = 15;
/** Longer words hardly ever repeat. */
export const MAX_CACHED_BYTES = 256;
const INLINE_IDS = 3;
const HALF_BYTES = 8;
const LENGTH_SHIFT: u64 = 56;
/** In place of a length, this marks a key that is the hash of a longer word. */
const LONG_TAG: u64 = 0xff;
const ID_BYTES = 4;
const SPAN_BYTES = 8;
/** Room for the ids of this many words is made at once. */
const MAX_RUN_WORDS = 1024;

// At most 2 MiB of index, 10 MiB of entries and 8 MiB of overflow. When one fills up, the cache starts again.
const INDEX_BITS = 19;
const INDEX_MASK = (1 << INDEX_BITS) - 1;
const MAX_WORDS = 5 << (INDEX_BITS - 3);
const OVERFLOW_CAPACITY = 2 << 20;

/** 16 bytes of ones and 16 of zeros. Read from `length` bytes before the middle, they mask a word of that length. */
const MASK_MIDDLE = i32(memory.data(4 * HALF_BYTES)) + 2 * HALF_BYTES;
memory.fill(MASK_MIDDLE - 2 * HALF_BYTES, 0xff, 2 * HALF_BYTES);

class Key {
  @inline static low(start: i32, length: i32): u64 {
    return load<u64>(start) & load<u64>(MASK_MIDDLE - length);
  }

  @inline static high(start: i32, length: i32): u64 {
    const bytes = load<u64>(start, HALF_BYTES) & load<u64>(MASK_MIDDLE - length, HALF_BYTES);
    return bytes | (u64(length) << LENGTH_SHIFT);
  }

  /** The low bits pick the slot. */
  @inline static hash(low: u64, high: u64): i32 {
    return rotl<i32>(i32(Bytes.mix(low ^ rotl<u64>(Bytes.mix(high), 32)) >> 32), INDEX_BITS);
  }
}

/** Half a cache line, which for most words holds all that encoding needs. */
@unmanaged
class Entry {
  low: u64;
  high: u64;
  /** The first id; or, for a long word or many ids, the address of the ids, which a long word's bytes follow. */
  first: i32;
  second: i32;
  third: i32;
  count: i32;

  @inline get inlineIds(): i32 {
    return changetype<i32>(this) + i32(offsetof<Entry>('first'));
  }

  @inline has(low: u64, high: u64): bool {
    return ((this.low ^ low) | (this.high ^ high)) == 0;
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
  // The key that `copy` last looked for.
  private low: u64 = 0;
  private high: u64 = 0;

  constructor() {
    // Writing the index now saves a second page fault on each page that would be read first.
    this.clear();
    // An empty slot leads to entry 0, which must match no word.
    this.entries.at(0).high = u64.MAX_VALUE;
  }

  /**
   * Adds the ids of the words from `spans[first]` on, while each is short, lies in its first slot and has few ids.
   * Returns the index where it stopped. It calls nothing, so that all it needs stays in registers.
   */
  copyCommon(spans: List<i32>, first: i32, ids: List<i32>): i32 {
    ids.reserve(MAX_RUN_WORDS * INLINE_IDS);
    const slots = this.index.data;
    const entries = changetype<i32>(this.entries.at(0));
    const spansEnd = spans.addressOf(min(spans.length, first + 2 * MAX_RUN_WORDS));
    let output = ids.end;
    let span = spans.addressOf(first);
    for (; span < spansEnd; span += SPAN_BYTES) {
      const start = load<i32>(span);
      const length = load<i32>(span, SPAN_BYTES / 2) - start;
      if (length > MAX_SHORT_BYTES) break;
      const low = Key.low(start, length);
      const high = Key.high(start, length);
      const slot = load<i32>(slots + (Key.hash(low, high) & INDEX_MASK) * i32(sizeof<i32>()));
      const entry = changetype<Entry>(entries + (slot & INDEX_MASK) * i32(offsetof<Entry>()));
      const count = entry.count;
      if (!entry.has(low, high) || count > INLINE_IDS) break;
      v128.store(output, v128.load(entry.inlineIds));
      output += count * ID_BYTES;
    }
    ids.length = (output - ids.data) >> alignof<i32>();
    return (span - spans.data) >> alignof<i32>();
  }

  /** Adds the ids of any word of up to `MAX_CACHED_BYTES`, or gives false if it is new. */
  @inline copy(start: i32, end: i32, ids: List<i32>): bool {
    const length = end - start;
    const isShort = length <= MAX_SHORT_BYTES;
    const low = (this.low = isShort ? Key.low(start, length) : Bytes.hash(start, end));
    const high = (this.high = isShort ? Key.high(start, length) : u64(length) | (LONG_TAG << LENGTH_SHIFT));
    const hash = Key.hash(low, high);
    for (let at = hash, slot = this.index.at(at & INDEX_MASK); slot != 0; slot = this.index.at(++at & INDEX_MASK)) {
      if (((slot ^ hash) & ~INDEX_MASK) != 0) continue;
      const entry = this.entries.at(slot & INDEX_MASK);
      if (!entry.has(low, high)) continue;
      if (!isShort && !Bytes.equal(entry.first + entry.count * ID_BYTES, start, length)) continue;
      ids.append(isShort && entry.count <= INLINE_IDS ? entry.inlineIds : entry.first, entry.count);
      return true;
    }
    return false;
  }

  /** Keeps the word that `copy` has just found new, with the `count` ids at the address `ids`. */
  remember(start: i32, end: i32, ids: i32, count: i32): void {
    const overflow = this.overflow;
    const spellingCount = end - start > MAX_SHORT_BYTES ? (end - start + 3) >> 2 : 0;
    if (this.wordCount == MAX_WORDS || overflow.length + count + spellingCount > OVERFLOW_CAPACITY) this.clear();

    const entry = this.entries.at(++this.wordCount);
    if (count <= INLINE_IDS && spellingCount == 0) {
      v128.store(entry.inlineIds, v128.load(ids));
    } else {
      entry.first = overflow.end;
      overflow.append(ids, count);
      overflow.append(start, spellingCount);
    }
    entry.low = this.low;
    entry.high = this.high;
    entry.count = count;

    const hash = Key.hash(entry.low, entry.high);
    let at = hash;
    while (this.index.at(at & INDEX_MASK) != 0) at++;
    this.index.put(at & INDEX_MASK, (hash & ~INDEX_MASK) | this.wordCount);
  }

  private clear(): void {
    memory.fill(this.index.data, 0, this.index.end - this.index.data);
    this.wordCount = this.overflow.length = 0;
  }
}
