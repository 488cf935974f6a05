import { AddedTokenFlag, CharClass } from '../../tokenizer/codes';
import { ByteSet } from '../core/byte-set';
import { Chars } from '../core/chars';
import { List, Strings } from '../core/list';
import { ROOT, Trie } from '../core/trie';
import { Utf8 } from '../core/utf8';

/** Finds added tokens: the leftmost first, and the longest of those that start together. */
@final
export class AddedTokens {
  /** Its values index `ids` and `flags`. */
  private trie: Trie;
  private firstBytes: ByteSet = new ByteSet();
  private searchFrom: i32 = 0;
  // The token that `next` found, with the spaces that it swallows.
  id: i32 = 0;
  start: i32 = 0;
  end: i32 = 0;

  constructor(
    contents: Strings,
    private ids: List<i32>,
    private flags: List<i32>,
  ) {
    const indices = new List<i32>();
    for (let index = 0; index < contents.count; index++) indices.push(index);
    this.trie = new Trie(contents, indices);
    for (let index = 0; index < contents.count; index++) this.firstBytes.add(Utf8.byte(contents.start(index)));
  }

  /** Starts on a text. Afterwards, `end` is always where the text that no token has taken begins. */
  begin(textStart: i32): void {
    this.searchFrom = this.end = textStart;
  }

  next(textStart: i32, textEnd: i32): bool {
    while (true) {
      let start = this.firstBytes.find(this.searchFrom, textEnd);
      if (start == textEnd) return false;
      let end = this.trie.longest(ROOT, start, textEnd);
      this.searchFrom = max(end, start + 1);
      if (end == start) continue;

      const flags = this.flags.at(this.trie.found);
      if (flags & AddedTokenFlag.SingleWord) {
        if (start > textStart && Chars.is(Utf8.previous(start), start, CharClass.Word)) continue;
        if (Chars.is(end, textEnd, CharClass.Word)) continue;
      }
      if (flags & AddedTokenFlag.StripLeft) start = max(this.end, Chars.skipBack(this.end, start, CharClass.Space));
      // What lies before `this.end` is space that the last token swallowed, and is not scanned again.
      if (flags & AddedTokenFlag.StripRight) end = Chars.skip(max(end, this.end), textEnd, CharClass.Space);
      if (start >= end) continue;
      this.id = this.ids.at(this.trie.found);
      this.start = start;
      this.end = end;
      return true;
    }
  }
}
