import { List } from '../../core/list';
import { NONE } from '../../core/memory';
import { ROOT, Trie } from '../../core/trie';
import { Utf8 } from '../../core/utf8';
import { Bpe } from './bpe';
import { Merges } from './merges';
import { ModelBasics, tokens } from './model';

/**
 * SentencePiece's `bpe`, and its `char`, which is the same without merges. Ids from `pieceCount` up are characters that
 * occur inside pieces but are none themselves: they can merge, and are unknown if they don't.
 */
@final
export class SentencePieceBpe extends Bpe {
  constructor(
    basics: ModelBasics,
    merges: Merges,
    private userDefined: Trie,
    private pieceCount: i32,
  ) {
    super(basics, merges);
    this.canCut = true;
  }

  /** A user-defined piece is made by no merge, so the cuts have to be kept out of it. */
  protect(userDefinedBytes: List<u8>): void {
    for (let at = userDefinedBytes.data; at + 1 < userDefinedBytes.end; at++) {
      this.merges.seams.add(at, at + 1, at + 2);
    }
  }

  encode(start: i32, end: i32): void {
    this.parts.ensure(end - start + 1);
    let count = 0;
    for (let at = start; at < end;) {
      const pieceEnd = this.userDefined.longest(ROOT, at, end);
      if (pieceEnd > at) {
        this.flush(count, at);
        count = 0;
        tokens.push(this.userDefined.found, at, pieceEnd);
        at = pieceEnd;
      } else {
        const id = this.basics.vocabulary.find(at, Utf8.next(at));
        this.setPart(count++, id == NONE ? this.basics.unknownId : id, at);
        at = Utf8.next(at);
      }
    }
    this.flush(count, end);
  }

  private flush(count: i32, end: i32): void {
    if (count == 0) return;
    this.rankAndMerge(count, end);
    const parts = this.parts;
    for (let index = 0; index < count; index = parts.at(index).next) {
      const part = parts.at(index);
      const partEnd = parts.at(part.next).start;
      if (part.id == this.basics.unknownId || part.id >= this.pieceCount) this.basics.pushUnknown(part.start, partEnd);
      else tokens.push(part.id, part.start, partEnd);
    }
  }
}
