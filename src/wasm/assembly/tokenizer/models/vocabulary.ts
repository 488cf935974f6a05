import { List, Strings } from '../../core/list';
import { Bytes, NONE, powerOfTwoAbove } from '../../core/memory';
import { Trie } from '../../core/trie';

// An entry is a few bits of a token's hash, above one more than its index. A free one is zero. The table is part of
// every image, so it is kept small.
const INDEX_BITS = 22;
const INDEX_MASK = (1 << INDEX_BITS) - 1;

/** Tokens as the file spells them, and their ids. Of two equal tokens, the later one counts. */
@final
export class Vocabulary {
  private entries: List<i32>;
  /** The id of a token that an earlier one also spells, or `NONE`. */
  repeatedId: i32 = NONE;

  constructor(
    public tokens: Strings,
    public ids: List<i32>,
  ) {
    this.entries = new List<i32>().reset(powerOfTwoAbove(tokens.count + (tokens.count >> 1) + 1));
    // Writing first saves a second page fault on each page that would be read first.
    memory.fill(this.entries.data, 0, this.entries.end - this.entries.data);
    for (let index = 0; index < tokens.count; index++) this.add(index);
  }

  /** The id, or `NONE`. */
  find(start: i32, end: i32): i32 {
    const entry = this.entries.at(this.slotOf(Bytes.hash(start, end), start, end));
    return entry == 0 ? NONE : this.ids.at((entry & INDEX_MASK) - 1);
  }

  toTrie(): Trie {
    return new Trie(this.tokens, this.ids);
  }

  private add(index: i32): void {
    const start = this.tokens.start(index);
    const end = this.tokens.end(index);
    const hash = Bytes.hash(start, end);
    const slot = this.slotOf(hash, start, end);
    if (this.entries.at(slot) != 0) this.repeatedId = this.ids.at(index);
    this.entries.put(slot, Vocabulary.markOf(hash) | (index + 1));
  }

  /** The bits below those that pick a slot. */
  @inline private static markOf(hash: u64): i32 {
    return i32(hash >> 32) << INDEX_BITS;
  }

  @inline private slotOf(hash: u64, start: i32, end: i32): i32 {
    const entries = this.entries;
    let slot = i32(hash >> u64(64 - ctz(entries.length)));
    for (let entry = entries.at(slot); entry != 0; entry = entries.at(slot)) {
      const isMarked = (entry & ~INDEX_MASK) == Vocabulary.markOf(hash);
      if (isMarked && this.spells((entry & INDEX_MASK) - 1, start, end)) break;
      slot = (slot + 1) & (entries.length - 1);
    }
    return slot;
  }

  @inline private spells(index: i32, start: i32, end: i32): bool {
    const own = this.tokens.start(index);
    return this.tokens.end(index) - own == end - start && Bytes.equal(own, start, end - start);
  }
}
