import { ModelFlag } from '../../../tokenizer/codes';
import { List } from '../../core/list';
import { NONE } from '../../core/memory';
import { ABSENT } from '../../core/pair-table';
import { Utf8 } from '../../core/utf8';
import { charOfByte } from '../byte-level';
import { Text } from '../text';
import { Bpe } from './bpe';
import { Merges } from './merges';
import { ModelBasics } from './model';

/** Byte-level BPE whose vocabulary has all 256 bytes. It works on the bytes themselves, and skips their respelling. */
@final
export class ByteBpe extends Bpe {
  private idOfByte: List<i32> = new List<i32>();
  /** By two bytes, read as one little-endian number. A word's first pairs need no hashing. */
  private firstRanks: List<i32> = new List<i32>();
  private spelling: Text = new Text();

  constructor(basics: ModelBasics, merges: Merges) {
    super(basics, merges);
    this.canCut = !basics.has(ModelFlag.IgnoreMerges);
    const spelling = this.spelling;
    for (let byte = 0; byte < 256; byte++) {
      spelling.clear(false);
      spelling.pushChar(charOfByte.at(byte));
      this.idOfByte.push(basics.vocabulary.find(spelling.bytes.data, spelling.bytes.end));
    }
    for (let pair = 0; pair < 1 << 16; pair++) {
      this.firstRanks.push(merges.ranks.get(this.idOfByte.at(pair & 0xff), this.idOfByte.at(pair >> 8)));
    }
  }

  encode(start: i32, end: i32): void {
    if (this.basics.has(ModelFlag.IgnoreMerges) && this.pushIfToken(start, end)) return;
    const count = end - start;
    const tree = this.tree;
    this.parts.ensure(count + 1);
    tree.reset(count);
    for (let index = 0; index < count; index++) {
      this.setPart(index, this.idOfByte.at(Utf8.byte(start + index)), start + index);
      tree.initialize(index, this.firstRanks.at(i32(load<u16>(start + index))));
    }
    tree.initialize(count - 1, ABSENT);
    this.setPart(count, NONE, end);
    this.mergeAll(count);
    this.pushParts(count);
  }

  private pushIfToken(start: i32, end: i32): bool {
    const spelling = this.spelling;
    spelling.clear(false);
    for (let at = start; at < end; at++) spelling.pushChar(charOfByte.at(Utf8.byte(at)));
    return this.pushIfWhole(spelling.bytes.data, spelling.bytes.end, start, end);
  }
}
