import { List, Records } from '../core/list';
import { Bytes, powerOfTwoAbove } from '../core/memory';
import { ID_BYTES, watched } from './token-set';
import { COUNT_MASK, Key, KEY_BYTES, MAX_SHORT_BYTES, Slot, WATCHED } from './word-slot';
import { fetch, HASH_BYTES, WordKeys } from './word-keys';

/** Longer words hardly ever repeat. */
export const MAX_CACHED_BYTES = 256;
/** As many ids as one vector moves. */
const VECTOR_IDS = 4;
const MIN_SLOTS = 1 << 12;
/** A small table grows fourfold. A large one doubles, since each page of it has to be fetched from the system. */
const LARGE_SLOTS = 1 << 19;
/** The numbers in `spilled` that a full cache may hold for each slot. */
const SPILLED_PER_SLOT = 4;
/** A slot, its value and its share of `spilled`, and half as much again for what was outgrown. */
const BYTES_PER_SLOT = ((KEY_BYTES + ID_BYTES + SPILLED_PER_SLOT * ID_BYTES) * 3) / 2;

/**
 * The ids of the words seen so far. A word's slot says how many ids it has, so a count reads nothing else. The ids are
 * in a table of their own, at the same index. Common words come first, and so get the slot that their hash names.
 */
@final
export class WordCache {
  private slots: Records<Slot> = new Records<Slot>();
  /** By slot: the id of a short word that has one, or else where its ids start in `spilled`. */
  private values: List<i32> = new List<i32>();
  /** Each such word's ids, and its spelling if it is long. */
  private spilled: List<i32> = new List<i32>();
  private slotCount: i32 = 0;
  private maxSlots: i32 = 0;
  private shift: u32 = 0;
  /** Never read: it keeps the compiler from dropping `fetch`. */
  fetched: i32 = 0;
  private wordCount: i32 = 0;
  // The key that `find` last looked for, and the slot where it stopped.
  private low: u64 = 0;
  private high: u64 = 0;
  private index: i32 = 0;

  constructor(expectedWords: i32) {
    this.resize(max(MIN_SLOTS, powerOfTwoAbove(2 * expectedWords)));
    this.maxSlots = this.slotCount;
  }

  /** It grows up to this size, and starts again when that is full. */
  allow(byteCount: i32): void {
    this.maxSlots = max(this.slotCount, powerOfTwoAbove(byteCount / BYTES_PER_SLOT) >> 1);
  }

  /** Makes `find` find these words in the processor's cache. */
  fetchSlots(words: WordKeys): void {
    this.fetched = fetch(this.slotData, KEY_BYTES, words.hashes, this.shift);
  }

  /** The same for `copyCommon`. */
  fetchIds(words: WordKeys): void {
    this.fetchSlots(words);
    this.fetched ^= fetch(this.values.data, ID_BYTES, words.hashes, this.shift);
  }

  /**
   * Adds the ids of the words from the `first` on, while each is short, lies in its first slot and has few ids. Returns
   * the word where it stopped. It calls nothing, so that all it needs stays in registers.
   */
  copyCommon(words: WordKeys, first: i32, ids: List<i32>): i32 {
    const wordCount = words.keys.length;
    ids.reserve((wordCount - first) * VECTOR_IDS);
    const keys = words.keys.data;
    const hashes = words.hashes.data;
    const slots = this.slotData;
    const values = this.values.data;
    const spilled = this.spilled.data;
    const shift = this.shift;
    let output = ids.end;
    let word = first;
    for (; word < wordCount; word++) {
      const index = i32(load<u32>(hashes + word * HASH_BYTES) >> shift);
      const count = changetype<Slot>(slots + index * KEY_BYTES).tagFor(v128.load(keys + word * KEY_BYTES));
      if (u32(count - 1) >= u32(VECTOR_IDS)) break;
      const value = values + index * ID_BYTES;
      v128.store(output, v128.load(select<i32>(value, spilled + load<i32>(value) * ID_BYTES, count == 1)));
      output += count * ID_BYTES;
    }
    ids.length = (output - ids.data) >> alignof<i32>();
    return word;
  }

  /** Returns a word's tag, which is 0 if it is new or longer than `MAX_CACHED_BYTES`. */
  @inline find(start: i32, end: i32): i32 {
    const length = end - start;
    if (length > MAX_CACHED_BYTES) return 0;
    const isShort = length <= MAX_SHORT_BYTES;
    const low = (this.low = isShort ? Key.low(start, Key.mask(length)) : Key.longLow(length));
    const high = (this.high = isShort ? Key.high(start, Key.mask(length)) : Key.longHigh(start, end));
    let index = i32(Key.hash(low, high) >> this.shift);
    let slot = this.slots.at(index);
    while (slot.tag != 0 && !(slot.has(low, high) && (isShort || this.isSpelled(index, start, length)))) {
      index = (index + 1) & (this.slotCount - 1);
      slot = this.slots.at(index);
    }
    this.index = index;
    return slot.tag;
  }

  @inline get found(): Slot {
    return this.slots.at(this.index);
  }

  /** Adds the ids of the word that `find` has just found. */
  @inline copyFound(ids: List<i32>): void {
    ids.append(this.idsAt(this.index), this.slots.at(this.index).count);
  }

  /** Keeps the word that `find` has just found new, with the `count` ids at the address `ids`. */
  remember(start: i32, end: i32, ids: i32, count: i32): void {
    if (count == 0 || count > COUNT_MASK) return;
    const spilled = this.spilled;
    const slot = this.slots.at(this.index);
    slot.fill(this.low, this.high, watched.hasAny(ids, count) ? count | WATCHED : count);
    this.values.put(this.index, slot.holdsItsId ? load<i32>(ids) : spilled.length);
    if (!slot.holdsItsId) spilled.append(ids, count);
    if (slot.isLong) spilled.append(start, (end - start + ID_BYTES - 1) / ID_BYTES);
    if (2 * ++this.wordCount > this.slotCount || spilled.length > SPILLED_PER_SLOT * this.maxSlots) this.makeRoom();
  }

  /** Brings the tags up to date after `watched` has changed. */
  retag(): void {
    for (let index = 0; index < this.slotCount; index++) {
      const slot = this.slots.at(index);
      const count = slot.count;
      if (count > 0) slot.fill(slot.low, slot.high, watched.hasAny(this.idsAt(index), count) ? count | WATCHED : count);
    }
  }

  @inline private get slotData(): i32 {
    return changetype<i32>(this.slots.at(0));
  }

  @inline private idsAt(index: i32): i32 {
    const isHeld = this.slots.at(index).holdsItsId;
    return isHeld ? this.values.addressOf(index) : this.spilled.addressOf(this.values.at(index));
  }

  @inline private isSpelled(index: i32, start: i32, length: i32): bool {
    return Bytes.equal(this.spilled.addressOf(this.values.at(index) + this.slots.at(index).count), start, length);
  }

  private makeRoom(): void {
    const hasSpilledTooMuch = this.spilled.length > SPILLED_PER_SLOT * this.maxSlots;
    if (this.slotCount < this.maxSlots && !hasSpilledTooMuch) {
      this.resize(min(this.maxSlots, (this.slotCount < LARGE_SLOTS ? 4 : 2) * this.slotCount));
      // Growing step by step would leave copies behind, whereas room that is never written takes no memory.
      if (this.slotCount >= LARGE_SLOTS) this.spilled.reserve(SPILLED_PER_SLOT * this.maxSlots - this.spilled.length);
    } else if (hasSpilledTooMuch || 4 * this.wordCount > 3 * this.slotCount) {
      memory.fill(this.slotData, 0, this.slotCount * KEY_BYTES);
      this.wordCount = this.spilled.length = 0;
    }
  }

  /** Words move in the order of their hashes, so one that had its first slot nearly always gets it again. */
  private resize(slotCount: i32): void {
    const slots = new Records<Slot>().ensure(slotCount);
    const values = new List<i32>().reset(slotCount);
    // Writing first saves a second page fault on each page that would be read first.
    memory.fill(changetype<i32>(slots.at(0)), 0, slotCount * KEY_BYTES);
    this.shift = u32(32 - ctz(slotCount));
    for (let from = 0; from < this.slotCount; from++) {
      const slot = this.slots.at(from);
      if (slot.tag == 0) continue;
      let index = i32(Key.hash(slot.low, slot.high) >> this.shift);
      while (slots.at(index).tag != 0) index = (index + 1) & (slotCount - 1);
      slots.at(index).fill(slot.low, slot.high, slot.tag);
      values.put(index, this.values.at(from));
    }
    this.slots = slots;
    this.values = values;
    this.slotCount = slotCount;
  }
}
