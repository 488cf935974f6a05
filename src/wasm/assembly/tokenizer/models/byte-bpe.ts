import { ModelFlag } from '../../../tokenizer/codes';
import { HashFilter } from '../../core/hash-filter';
import { List } from '../../core/list';
import { Bytes, NONE } from '../../core/memory';
import { ABSENT, PairTable } from '../../core/pair-table';
import { Utf8 } from '../../core/utf8';
import { charOfByte, readSpelling } from '../byte-level';
import { Text } from '../text';
import { Bpe } from './bpe';
import { Merges } from './merges';
import { ModelBasics } from './model';

const UNREACHED_HASH_BITS = 19;

/** Byte-level BPE whose vocabulary has all 256 bytes. It works on the bytes themselves, and skips their respelling. */
@final
export class ByteBpe extends Bpe {
  private idOfByte: List<i32> = new List<i32>();
  /** By two bytes, read as one little-endian number. A word's first pairs need no hashing. */
  private firstRanks: List<i32> = new List<i32>();
  private spelling: Text = new Text();
  /** With `ignore_merges`: the tokens that merging does not arrive at, by the hash of their bytes. */
  private unreached: HashFilter = new HashFilter(UNREACHED_HASH_BITS);

  constructor(basics: ModelBasics, merges: Merges) {
    super(basics, merges);
    this.canCut = true;
    const spelling = this.spelling;
    for (let byte = 0; byte < 256; byte++) {
      spelling.clear(false);
      spelling.pushChar(charOfByte.at(byte));
      this.idOfByte.push(basics.vocabulary.find(spelling.bytes.data, spelling.bytes.end));
    }
    for (let pair = 0; pair < 1 << 16; pair++) {
      this.firstRanks.push(merges.ranks.get(this.idOfByte.at(pair & 0xff), this.idOfByte.at(pair >> 8)));
    }
    if (basics.has(ModelFlag.IgnoreMerges)) this.replayTokens();
  }

  encode(start: i32, end: i32): void {
    if (this.mayBeUnreached(start, end) && this.pushIfToken(start, end)) return;
    this.mergeBytes(start, end, 1);
    this.pushParts(end - start);
  }

  /** Only a whole word is looked up, so it is not cut if that could lose such a token, or make one. */
  cut(start: i32, end: i32, parts: List<i32>): void {
    super.cut(start, end, parts);
    if (!this.basics.has(ModelFlag.IgnoreMerges)) return;
    let staysWhole = this.mayBeUnreached(start, end);
    for (let index = 0; index < parts.length && !staysWhole; index += 2) {
      staysWhole = this.mayBeUnreached(parts.at(index), parts.at(index + 1));
    }
    if (staysWhole) parts.reset(0).pushPair(start, end);
  }

  @inline private mayBeUnreached(start: i32, end: i32): bool {
    return this.basics.has(ModelFlag.IgnoreMerges) && this.unreached.mayHave(Bytes.hash(start, end));
  }

  private mergeBytes(start: i32, end: i32, fewest: i32): void {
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
    this.mergeAll(count, fewest);
  }

  /**
   * A file made from tiktoken ranks lists every way to cut a token in two. But a token's bytes merge in the same order
   * wherever they stand, so only one of those merges can ever run. Merging each token once finds it, and also the few
   * tokens that need looking up whole. A new word then touches a third of the memory, which is where its time goes.
   */
  private replayTokens(): void {
    const tokens = this.basics.vocabulary.tokens;
    const used = new PairTable(tokens.count);
    const word = new List<u8>();
    for (let index = 0; index < tokens.count; index++) {
      if (!readSpelling(tokens.start(index), tokens.end(index), word.reset(0)) || word.length < 2) continue;
      this.mergeBytes(word.data, word.end, 2);
      const left = this.parts.at(0);
      const right = this.parts.at(left.next);
      const rank = right.next == word.length ? this.merges.ranks.get(left.id, right.id) : ABSENT;
      if (rank != ABSENT) used.set(left.id, right.id, rank);
      else this.unreached.add(Bytes.hash(word.data, word.end));
    }
    this.merges.ranks.erase();
    this.merges.ranks = used;
  }

  private pushIfToken(start: i32, end: i32): bool {
    const spelling = this.spelling;
    spelling.clear(false);
    for (let at = start; at < end; at++) spelling.pushChar(charOfByte.at(Utf8.byte(at)));
    return this.pushIfWhole(spelling.bytes.data, spelling.bytes.end, start, end);
  }
}
