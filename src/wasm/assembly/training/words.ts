// The distinct words that every trainer starts from.
import { Vector } from './memory';

export let wordBytes: usize = 0;
/** Word `i` is `wordBytes[wordOffsets[i], wordOffsets[i + 1])`. */
export let wordOffsets = changetype<Vector<u32>>(0);
export let wordCounts = changetype<Vector<f64>>(0);
export let wordCount: u32 = 0;

export function setWords(bytes: usize, offsets: Vector<u32>, counts: Vector<f64>, count: u32): void {
  wordBytes = bytes;
  wordOffsets = offsets;
  wordCounts = counts;
  wordCount = count;
}

export function wordStart(index: u32): usize {
  return wordBytes + wordOffsets[index];
}

export function wordEnd(index: u32): usize {
  return wordBytes + wordOffsets[index + 1];
}

export function wordLength(index: u32): u32 {
  return wordOffsets[index + 1] - wordOffsets[index];
}
