import { allocateInput, newRecords, newVector, Records } from './memory';
import { setWords, wordCount, wordCounts, wordLength, wordOffsets, wordStart } from './words';

/** Sorts by weight, the largest first, and then by `tie`, the smallest first. */
@unmanaged
export class Ranked {
  weight: f64;
  /** Only words may share one. For them it is the first eight bytes, and the other bytes decide. */
  tie: u64;
  index: u32;

  @inline set(weight: f64, tie: u64, index: u32): void {
    this.weight = weight;
    this.tie = tie;
    this.index = index;
  }
}

function wordPrecedes(a: u32, b: u32): bool {
  const difference = memory.compare(wordStart(a), wordStart(b), min(wordLength(a), wordLength(b)));
  return difference != 0 ? difference < 0 : wordLength(a) < wordLength(b);
}

function precedes(a: Ranked, b: Ranked): bool {
  if (a.weight != b.weight) return a.weight > b.weight;
  return a.tie != b.tie ? a.tie < b.tie : wordPrecedes(a.index, b.index);
}

/** A merge sort, which no input makes slow. The result is in one of the two arrays, and that one is returned. */
export function sortRanked(items: Records<Ranked>, scratch: Records<Ranked>, length: u32): Records<Ranked> {
  for (let width: u32 = 1; width < length; width *= 2) {
    for (let start: u32 = 0; start < length; start += 2 * width) {
      const middle = min(start + width, length);
      const end = min(middle + width, length);
      let left = start;
      let right = middle;
      for (let target = start; target < end; target++) {
        const takeRight = left == middle || (right < end && precedes(items.at(right), items.at(left)));
        const item = items.at(takeRight ? right++ : left++);
        scratch.at(target).set(item.weight, item.tie, item.index);
      }
    }
    const sorted = scratch;
    scratch = items;
    items = sorted;
  }
  return items;
}

function leadingBytes(word: u32): u64 {
  const bytes = bswap(load<u64>(wordStart(word)));
  const bitCount = u64(wordLength(word)) * 8;
  return bitCount >= 64 ? bytes : bytes & ~(u64.MAX_VALUE >> bitCount);
}

/** Orders the words by count, the largest first, and then by their bytes. */
export function sortWords(): void {
  const items = newRecords<Ranked>(wordCount);
  for (let word: u32 = 0; word < wordCount; word++) items.at(word).set(wordCounts[word], leadingBytes(word), word);
  const sorted = sortRanked(items, newRecords<Ranked>(wordCount), wordCount);

  const bytes = allocateInput(wordOffsets[wordCount]);
  const offsets = newVector<u32>(wordCount + 1);
  for (let rank: u32 = 0; rank < wordCount; rank++) {
    const word = sorted.at(rank).index;
    memory.copy(bytes + offsets[rank], wordStart(word), wordLength(word));
    offsets[rank + 1] = offsets[rank] + wordLength(word);
    wordCounts[rank] = sorted.at(rank).weight;
  }
  setWords(bytes, offsets, wordCounts, wordCount);
}
