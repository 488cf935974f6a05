import { List, Records, Strings } from '../../core/list';
import { Bytes, NONE, powerOfTwoAbove } from '../../core/memory';
import { Trie } from '../../core/trie';

/** A free slot has no `start`. */
@unmanaged
class Entry {
  hash: u32;
  start: i32;
  length: i32;
  id: i32;
}

/** Tokens as the file spells them, and their ids. Of two equal tokens, the later one counts. */
@final
export class Vocabulary {
  private entries: Records<Entry>;
  private bits: i32;
  /** The id of a token that an earlier one also spells, or `NONE`. */
  repeatedId: i32 = NONE;

  constructor(
    public tokens: Strings,
    public ids: List<i32>,
  ) {
    const capacity = powerOfTwoAbove(tokens.count + (tokens.count >> 1) + 1);
    this.entries = new Records<Entry>().ensure(capacity);
    this.bits = ctz(capacity);
    for (let index = 0; index < tokens.count; index++) {
      const start = tokens.start(index);
      const end = tokens.end(index);
      const hash = u32(Bytes.hash(start, end) >> 32);
      const entry = this.entryOf(hash, start, end);
      if (entry.start != 0) this.repeatedId = ids.at(index);
      entry.hash = hash;
      entry.start = start;
      entry.length = end - start;
      entry.id = ids.at(index);
    }
  }

  /** The id, or `NONE`. */
  find(start: i32, end: i32): i32 {
    const entry = this.entryOf(u32(Bytes.hash(start, end) >> 32), start, end);
    return entry.start == 0 ? NONE : entry.id;
  }

  toTrie(): Trie {
    return new Trie(this.tokens, this.ids);
  }

  @inline private entryOf(hash: u32, start: i32, end: i32): Entry {
    let index = i32(hash >> u32(32 - this.bits));
    let entry = this.entries.at(index);
    while (entry.start != 0) {
      if (entry.hash == hash && entry.length == end - start && Bytes.equal(entry.start, start, end - start)) break;
      index = (index + 1) & ((1 << this.bits) - 1);
      entry = this.entries.at(index);
    }
    return entry;
  }
}
