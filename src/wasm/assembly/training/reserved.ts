import { newVector, Vector } from './memory';
import { wordBytes, wordCount, wordEnd, wordOffsets } from './words';

const TAB: u8 = 0x09;
const BYTE_COUNT = 256;

function longestMatch(at: usize, end: usize, tokens: usize, offsets: Vector<u32>, tokenCount: u32): u32 {
  let longest: u32 = 0;
  for (let token: u32 = 0; token < tokenCount; token++) {
    const length = offsets[token + 1] - offsets[token];
    if (length > longest && at + length <= end && memory.compare(at, tokens + offsets[token], length) == 0) {
      longest = length;
    }
  }
  return longest;
}

/** Replaces each reserved token in the words with a tab, as SentencePiece does, so that no piece spells one. */
export function maskReserved(tokens: usize, offsets: Vector<u32>, tokenCount: u32): void {
  const startsToken = newVector<bool>(BYTE_COUNT);
  for (let token: u32 = 0; token < tokenCount; token++) startsToken[load<u8>(tokens + offsets[token])] = true;

  let source = wordBytes;
  let target = wordBytes;
  for (let word: u32 = 0; word < wordCount; word++) {
    const end = wordEnd(word);
    while (source < end) {
      const byte = load<u8>(source);
      const matched = startsToken[byte] ? longestMatch(source, end, tokens, offsets, tokenCount) : 0;
      store<u8>(target++, matched > 0 ? TAB : byte);
      source += max<u32>(matched, 1);
    }
    wordOffsets[word + 1] = u32(target - wordBytes);
  }
}
