import { List, Strings } from '../../core/list';
import { NONE } from '../../core/memory';
import { ABSENT, PairTable } from '../../core/pair-table';
import { Utf8 } from '../../core/utf8';
import { readSpelling } from '../byte-level';
import { Seams } from './seams';
import { Vocabulary } from './vocabulary';

/** In place of a merged id, this says that several tokens share the rank. */
const TIED = -2;

/** Which pairs of tokens merge, in what order, and into what. */
@final
export class Merges {
  ranks: PairTable = new PairTable(0);
  private mergedIds: List<i32> = new List<i32>();
  /** Most vocabularies number their tokens in the order of the merges, from this id. That saves each merge a read. */
  private firstId: i32 = NONE;
  private tiedIds: PairTable = new PairTable(0);
  seams: Seams = new Seams();
  private seamBytes: List<u8> = new List<u8>();
  /** Whether a token that stands for other text than its spelling takes part in a merge. */
  usesStandIns: bool = false;

  constructor(
    private vocabulary: Vocabulary,
    private isByteLevel: bool,
  ) {
    if (!isByteLevel) this.seams.keepCharsWhole();
  }

  @inline mergedId(rank: i32, left: i32, right: i32): i32 {
    if (this.firstId != NONE) return this.firstId + rank;
    const id = this.mergedIds.at(rank);
    return id == TIED ? this.tiedIds.get(left, right) : id;
  }

  /** The id that the pair merges into, or `NONE`. */
  find(left: i32, right: i32): i32 {
    const rank = this.ranks.get(left, right);
    return rank == ABSENT ? NONE : this.mergedId(rank, left, right);
  }

  /**
   * Takes the merges of a `tokenizer.json`, whose left and right tokens alternate in `parts`. Returns the index of the
   * first merge that names or makes a token that the vocabulary lacks, or `NONE`.
   */
  readPairs(parts: Strings, prefixBytes: i32, standIns: List<bool>): i32 {
    const vocabulary = this.vocabulary;
    const count = parts.count / 2;
    const joined = new List<u8>();
    this.ranks = new PairTable(count);
    this.mergedIds.reset(count);
    for (let rank = 0; rank < count; rank++) {
      const start = parts.start(2 * rank);
      const middle = parts.end(2 * rank);
      const end = parts.end(2 * rank + 1);
      if (end - middle < prefixBytes) return rank;
      joined.reset(0).append(start, middle - start);
      joined.append(middle + prefixBytes, end - middle - prefixBytes);
      const left = vocabulary.find(start, middle);
      const right = vocabulary.find(middle, end);
      const merged = vocabulary.find(joined.data, joined.end);
      if (left == NONE || right == NONE || merged == NONE) return rank;
      this.ranks.set(left, right, rank);
      this.mergedIds.put(rank, merged);
      if (rank == 0) this.firstId = merged;
      if (merged != this.firstId + rank) this.firstId = NONE;
      if (start < middle && middle < end) this.noteSeam(start, middle, end);
      if (standIns.at(left) || standIns.at(right)) this.usesStandIns = true;
    }
    return NONE;
  }

  /** SentencePiece lists no merges: any two pieces that spell a third merge, at its rank (by id; `NONE` for never). */
  derivePairs(ranksById: List<i32>): void {
    const vocabulary = this.vocabulary;
    const pairs = new List<i32>();
    const results = new List<i32>();
    let tiedCount = 0;
    this.mergedIds.reset(ranksById.length);
    for (let rank = 0; rank < ranksById.length; rank++) this.mergedIds.put(rank, NONE);

    for (let index = 0; index < vocabulary.tokens.count; index++) {
      const id = vocabulary.ids.at(index);
      const rank = ranksById.at(id);
      if (rank == NONE) continue;
      const start = vocabulary.tokens.start(index);
      const end = vocabulary.tokens.end(index);
      this.mergedIds.put(rank, this.mergedIds.at(rank) == NONE ? id : TIED);
      for (let middle = Utf8.next(start); middle < end; middle = Utf8.next(middle)) {
        const left = vocabulary.find(start, middle);
        const right = left == NONE ? NONE : vocabulary.find(middle, end);
        if (right == NONE) continue;
        pairs.pushPair(left, right);
        results.push(id);
        this.noteSeam(start, middle, end);
      }
    }

    for (let index = 0; index < results.length; index++) {
      tiedCount += i32(this.mergedIds.at(ranksById.at(results.at(index))) == TIED);
    }
    this.ranks = new PairTable(results.length);
    this.tiedIds = new PairTable(tiedCount);
    for (let index = 0; index < results.length; index++) {
      const left = pairs.at(2 * index);
      const right = pairs.at(2 * index + 1);
      const rank = ranksById.at(results.at(index));
      this.ranks.set(left, right, rank);
      if (this.mergedIds.at(rank) == TIED) this.tiedIds.set(left, right, results.at(index));
    }
  }

  private noteSeam(start: i32, middle: i32, end: i32): void {
    if (!this.isByteLevel) {
      this.seams.add(start, middle, end);
      return;
    }
    const bytes = this.seamBytes.reset(0);
    if (!readSpelling(start, middle, bytes)) return;
    const leftBytes = bytes.length;
    if (readSpelling(middle, end, bytes)) this.seams.add(bytes.data, bytes.data + leftBytes, bytes.end);
  }
}
