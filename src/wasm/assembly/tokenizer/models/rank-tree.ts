import { List } from '../../core/list';
import { NONE, VECTOR_BYTES } from '../../core/memory';
import { ABSENT } from '../../core/pair-table';

// An entry is a rank above the low bits of its own index, so the smallest entry is the leftmost of the lowest rank.
const INDEX_BITS = 6;
const INDEX_MASK = (1 << INDEX_BITS) - 1;
const MAX_TOP_ENTRIES = 1 << INDEX_BITS;
const GROUP_BITS = 4;
const GROUP_SIZE = 1 << GROUP_BITS;
const PADDING = i32.MAX_VALUE;

/**
 * The rank of each adjacent pair of a word, and which to merge next. A short word is one row, scanned with SIMD. A long
 * one gets rows of group minima above it, so that a merge takes logarithmic time and touches only nearby memory.
 */
@final
export class RankTree {
  private entries: List<i32> = new List<i32>();
  /** Where each row starts in `entries`, from the pairs themselves up to the top row. */
  private rowStarts: List<i32> = new List<i32>();
  private topRow: i32 = 0;
  private topAddress: i32 = 0;
  private topCount: i32 = 0;

  /** Follow this with `initialize` for every index, and then `build`. */
  @inline reset(count: i32): void {
    this.topRow = 0;
    this.topCount = count;
    this.topAddress = this.entries.reset(count + GROUP_SIZE).data;
    v128.store(this.entries.addressOf(count), i32x4.splat(PADDING));
  }

  @inline initialize(index: i32, rank: i32): void {
    this.entries.put(index, (rank << INDEX_BITS) | (index & INDEX_MASK));
  }

  @inline build(): void {
    if (this.topCount > MAX_TOP_ENTRIES) this.buildRows();
  }

  @inline set(index: i32, rank: i32): void {
    this.initialize(index, rank);
    if (this.topRow > 0) this.raise(index);
  }

  @inline rankAt(index: i32): i32 {
    return this.entries.at(index) >> INDEX_BITS;
  }

  /** The index of the leftmost pair of the lowest rank, or `NONE` if no pair has one. */
  @inline lowest(): i32 {
    const top = RankTree.minimum(this.topAddress, this.topCount);
    if (top >> INDEX_BITS >= ABSENT) return NONE;
    let index = top & INDEX_MASK;
    for (let row = this.topRow - 1; row >= 0; row--) {
      index = (index << GROUP_BITS) | (this.groupMinimum(row, index) & (GROUP_SIZE - 1));
    }
    return index;
  }

  private buildRows(): void {
    const entries = this.entries;
    this.rowStarts.reset(0).push(0);
    entries.length = this.topCount;
    while (true) {
      while (entries.length % GROUP_SIZE != 0) entries.push(PADDING);
      if (this.topCount <= MAX_TOP_ENTRIES) break;
      this.topCount = (this.topCount + GROUP_SIZE - 1) >> GROUP_BITS;
      this.rowStarts.push(entries.length);
      for (let group = 0; group < this.topCount; group++) entries.push(this.summary(this.topRow, group));
      this.topRow++;
    }
    this.topAddress = entries.addressOf(this.rowStarts.at(this.topRow));
  }

  private raise(index: i32): void {
    for (let row = 0; row < this.topRow; row++) {
      index >>= GROUP_BITS;
      const summary = this.summary(row, index);
      const above = this.rowStarts.at(row + 1) + index;
      if (this.entries.at(above) == summary) return;
      this.entries.put(above, summary);
    }
  }

  /** A group's entry in the row above. */
  @inline private summary(row: i32, group: i32): i32 {
    return (this.groupMinimum(row, group) & ~INDEX_MASK) | (group & INDEX_MASK);
  }

  @inline private groupMinimum(row: i32, group: i32): i32 {
    return RankTree.minimum(this.entries.addressOf(this.rowStarts.at(row) + (group << GROUP_BITS)), GROUP_SIZE);
  }

  @inline private static minimum(address: i32, count: i32): i32 {
    const end = address + count * i32(sizeof<i32>());
    let least = v128.load(address);
    for (let at = address + VECTOR_BYTES; at < end; at += VECTOR_BYTES) least = i32x4.min_s(least, v128.load(at));
    least = i32x4.min_s(least, v128.shuffle<i32>(least, least, 2, 3, 0, 1));
    return i32x4.extract_lane(i32x4.min_s(least, v128.shuffle<i32>(least, least, 1, 0, 3, 2)), 0);
  }
}
