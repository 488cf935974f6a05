import { allocateInput, List, newRecords, newVector, Records } from './memory';
import { setWords, wordCount, wordCounts, wordLength, wordOffsets, wordStart } from './words';

/** Sorts by weight, the largest first, and then by `tie`, the smallest first. */
@unmanaged
export class Ranked {
  weight: f64;
  tie: u64;
  index: u32;

  @inline set(weight: f64, tie: u64, index: u32): void {
    this.weight = weight;
    this.tie = tie;
    this.index = index;
  }
}

/** Words in `[first, end)` that have the same count and the same first `depth` bytes. */
@unmanaged
class TiedRun {
  first: u32;
  end: u32;
  depth: u32;
}

const KEY_BYTES: u32 = 7;

function mergeRuns(source: Records<Ranked>, target: Records<Ranked>, first: u32, middle: u32, end: u32): void {
  let left = first;
  let right = middle;
  let next = first;
  while (left < middle && right < end) {
    const a = source.at(left);
    const b = source.at(right);
    // Arithmetic in place of a branch, which would be mispredicted half the time.
    const takeRight = u32(b.weight > a.weight) | (u32(b.weight == a.weight) & u32(b.tie < a.tie));
    const item = select<Ranked>(b, a, takeRight != 0);
    target.at(next++).set(item.weight, item.tie, item.index);
    right += takeRight;
    left += 1 - takeRight;
  }
  for (let rest = left < middle ? left : right; next < end; rest++) {
    target.at(next++).set(source.at(rest).weight, source.at(rest).tie, source.at(rest).index);
  }
}

/** Sorts `items[first, end)`. It is a merge sort, which no input makes slow. */
export function sortRanked(items: Records<Ranked>, scratch: Records<Ranked>, first: u32, end: u32): void {
  let source = items;
  let target = scratch;
  for (let width: u32 = 1; width < end - first; width *= 2) {
    for (let start = first; start < end; start += 2 * width) {
      mergeRuns(source, target, start, min(start + width, end), min(start + 2 * width, end));
    }
    const merged = target;
    target = source;
    source = merged;
  }
  if (source != items) mergeRuns(source, items, first, end, end);
}

/** The word's next bytes from `depth`, and then how many there were, so that a shorter word comes first. */
function keyAt(word: u32, depth: u32): u64 {
  const length = u64(min(wordLength(word) - depth, KEY_BYTES));
  return (bswap(load<u64>(wordStart(word) + depth)) & ~(u64.MAX_VALUE >> (length * 8))) | length;
}

const tiedRuns = changetype<List<TiedRun>>(memory.data(offsetof<List<TiedRun>>()));

function addTiedRun(first: u32, end: u32, depth: u32): void {
  const run = tiedRuns.push();
  run.first = first;
  run.end = end;
  run.depth = depth;
}

/** Compares a few bytes at a time, so that a comparison never has to fetch a word. */
function rankWords(): Records<Ranked> {
  const items = newRecords<Ranked>(wordCount);
  const scratch = newRecords<Ranked>(wordCount);
  for (let word: u32 = 0; word < wordCount; word++) items.at(word).set(wordCounts[word], 0, word);
  for (addTiedRun(0, wordCount, 0); tiedRuns.length > 0;) {
    const run = tiedRuns.at(--tiedRuns.length);
    const first = run.first;
    const end = run.end;
    const depth = run.depth;
    for (let rank = first; rank < end; rank++) items.at(rank).tie = keyAt(items.at(rank).index, depth);
    sortRanked(items, scratch, first, end);
    for (let start = first, next = first; start < end; start = next) {
      const item = items.at(start);
      while (next < end && items.at(next).tie == item.tie && items.at(next).weight == item.weight) next++;
      if (next - start > 1 && u8(item.tie) == KEY_BYTES) addTiedRun(start, next, depth + KEY_BYTES);
    }
  }
  return items;
}

/** Orders the words by count, the largest first, and then by their bytes. */
export function sortWords(): void {
  const ranked = rankWords();
  const bytes = allocateInput(wordOffsets[wordCount]);
  const offsets = newVector<u32>(wordCount + 1);
  for (let rank: u32 = 0; rank < wordCount; rank++) {
    offsets[rank + 1] = offsets[rank] + wordLength(ranked.at(rank).index);
    wordCounts[rank] = ranked.at(rank).weight;
  }
  for (let rank: u32 = 0; rank < wordCount; rank++) {
    const source = wordStart(ranked.at(rank).index);
    const length = offsets[rank + 1] - offsets[rank];
    if (length <= sizeof<v128>()) v128.store(bytes + offsets[rank], v128.load(source));
    else memory.copy(bytes + offsets[rank], source, length);
  }
  setWords(bytes, offsets, wordCounts, wordCount);
}
