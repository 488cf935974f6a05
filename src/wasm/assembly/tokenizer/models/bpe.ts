import { ModelFlag } from '../../../tokenizer/codes';
import { List, Records } from '../../core/list';
import { NONE } from '../../core/memory';
import { ABSENT } from '../../core/pair-table';
import { Utf8 } from '../../core/utf8';
import { Merges } from './merges';
import { Model, ModelBasics, tokens } from './model';
import { RankTree } from './rank-tree';

/** A token of the word that is being merged, linked to its neighbours by their indices. */
@unmanaged
export class Part {
  id: i32;
  previous: i32;
  next: i32;
  start: i32;
}

/** Merges the lowest-ranked pair, the leftmost on a tie, until none is left. Subclasses make a word's first parts. */
export abstract class Bpe extends Model {
  protected parts: Records<Part> = new Records<Part>();
  protected tree: RankTree = new RankTree();

  constructor(
    basics: ModelBasics,
    protected merges: Merges,
  ) {
    super(basics);
  }

  /** Cuts wherever no merge could join the two sides. This is what makes a whole line of Gemma's cacheable. */
  cut(start: i32, end: i32, parts: List<i32>): void {
    const joins = this.merges.joins;
    parts.reset(2 * (end - start) + 2).put(0, start);
    let count = 1;
    for (let at = start + 1; at < end; at++) {
      // Writing always and counting sometimes avoids a branch that no processor could predict.
      parts.put(count, at);
      parts.put(count + 1, at);
      count += 2 - 2 * i32(joins.at(i32(load<u16>(at - 1))));
    }
    parts.put(count, end);
    parts.length = count + 1;
  }

  @inline protected setPart(index: i32, id: i32, start: i32): void {
    const part = this.parts.at(index);
    part.id = id;
    part.previous = index - 1;
    part.next = index + 1;
    part.start = start;
  }

  /** Needs `count` parts, one more that marks the end, and their pairs' ranks in the tree. */
  protected mergeAll(count: i32): void {
    const parts = this.parts;
    const tree = this.tree;
    const merges = this.merges;
    tree.build();
    for (let index = tree.lowest(); index != NONE; index = tree.lowest()) {
      const left = parts.at(index);
      const right = parts.at(left.next);
      const id = merges.mergedId(tree.rankAt(index), left.id, right.id);
      const next = right.next;
      const previous = left.previous;
      tree.set(left.next, ABSENT);
      left.id = id;
      left.next = next;
      parts.at(next).previous = index;
      tree.set(index, next < count ? merges.ranks.get(id, parts.at(next).id) : ABSENT);
      if (previous != NONE) tree.set(previous, merges.ranks.get(parts.at(previous).id, id));
    }
  }

  /** Ranks the pairs of `count` parts that end at `end`, and merges them. */
  protected rankAndMerge(count: i32, end: i32): void {
    const parts = this.parts;
    this.setPart(count, NONE, end);
    this.tree.reset(count);
    for (let index = 1; index < count; index++) {
      this.tree.initialize(index - 1, this.merges.ranks.get(parts.at(index - 1).id, parts.at(index).id));
    }
    this.tree.initialize(count - 1, ABSENT);
    this.mergeAll(count);
  }

  protected pushParts(count: i32): void {
    const parts = this.parts;
    for (let index = 0; index < count; index = parts.at(index).next) {
      const part = parts.at(index);
      tokens.push(part.id, part.start, parts.at(part.next).start);
    }
  }

  /** With `ignore_merges`, a word that the vocabulary has, spelled as in `spelling`, is that token. */
  protected pushIfWhole(spellingStart: i32, spellingEnd: i32, start: i32, end: i32): bool {
    const id = this.basics.vocabulary.find(spellingStart, spellingEnd);
    if (id != NONE) tokens.push(id, start, end);
    return id != NONE;
  }
}

/** BPE over characters, as `tokenizers` does it, with affixes, byte fallback and unknown tokens. */
@final
export class CharBpe extends Bpe {
  private spelling: List<u8> = new List<u8>();
  private count: i32 = 0;
  /** The reference adds up the lengths of the parts, so a character that is dropped shifts the offsets after it. */
  private position: i32 = 0;

  constructor(
    basics: ModelBasics,
    merges: Merges,
    private prefix: List<u8>,
    private suffix: List<u8>,
  ) {
    super(basics, merges);
    let knowsAllBytes = basics.has(ModelFlag.ByteFallback);
    // UTF-8 has no use for the other byte values.
    for (let byte = 0; byte <= 0xf4; byte++) if (basics.byteIds.at(byte) == NONE) knowsAllBytes = false;
    const keepsUnknownsApart =
      basics.has(ModelFlag.NamesUnknown) && !basics.has(ModelFlag.FuseUnknown | ModelFlag.ByteFallback);
    const isLocal = prefix.length + suffix.length == 0 && !basics.has(ModelFlag.IgnoreMerges) && !merges.usesStandIns;
    this.canCut = isLocal && (knowsAllBytes || keepsUnknownsApart);
  }

  encode(start: i32, end: i32): void {
    const basics = this.basics;
    if (basics.has(ModelFlag.IgnoreMerges) && this.pushIfWhole(start, end, start, end)) return;
    this.count = 0;
    this.position = start;
    // As in the reference, an unknown token waits for the next known character, and byte tokens overtake it.
    let unknownBytes = 0;
    for (let at = start; at < end; at = Utf8.next(at)) {
      const charBytes = Utf8.next(at) - at;
      const spelling = this.spelling.reset(0);
      if (at > start) spelling.append(this.prefix.data, this.prefix.length);
      spelling.append(at, charBytes);
      if (at + charBytes == end) spelling.append(this.suffix.data, this.suffix.length);

      const id = basics.vocabulary.find(spelling.data, spelling.end);
      if (id != NONE) {
        if (unknownBytes > 0) this.add(basics.requireUnknownId(), unknownBytes);
        unknownBytes = 0;
        this.add(id, charBytes);
      } else if (basics.canFallBack(spelling.data, spelling.end)) {
        for (let index = 0; index < spelling.length; index++) this.add(basics.byteIds.at(spelling.at(index)), 1);
      } else if (basics.has(ModelFlag.NamesUnknown)) {
        if (unknownBytes > 0 && !basics.has(ModelFlag.FuseUnknown)) {
          this.add(basics.requireUnknownId(), unknownBytes);
          unknownBytes = 0;
        }
        unknownBytes += charBytes;
      }
    }
    if (unknownBytes > 0) this.add(basics.requireUnknownId(), unknownBytes);
    if (this.count == 0) return;
    this.rankAndMerge(this.count, this.position);
    this.pushParts(this.count);
  }

  @inline private add(id: i32, byteLength: i32): void {
    this.parts.ensure(this.count + 2);
    this.setPart(this.count++, id, this.position);
    this.position += byteLength;
  }
}
