import { CharClass, Scanner } from '../../../tokenizer/codes';
import { Chars } from '../../core/chars';
import { List } from '../../core/list';
import { Utf8 } from '../../core/utf8';
import { WINDOW_BYTES } from '../step';
import { addAsciiWords, asciiMatchStarts, BLOCK_BYTES } from './ascii-block';
import { Matcher } from './matcher';
import { matchDeepSeek, matchGpt2, matchLlama3, matchO200k } from './patterns';

const HIGH_BITS: u64 = 0x8080808080808080;
const ROUND_MATCHES = 12;

function isWorthABlock(start: i32, end: i32): bool {
  return end - start > 8 && (load<u64>(start) & HIGH_BITS) == 0;
}

/** A split pattern: by blocks where it is ASCII, and else one match at a time. */
@final
class PatternScanner extends Matcher {
  constructor(private scanner: Scanner) {
    super();
  }

  findSome(_start: i32, from: i32, end: i32, matches: List<i32>): i32 {
    const scanner = this.scanner;
    const windowEnd = min(end, from + WINDOW_BYTES);
    let at = from;
    while (at < windowEnd) {
      const starts = isWorthABlock(at, end) ? asciiMatchStarts(scanner, at, end) : 0;
      if (starts == 0) {
        const matchEnd = this.matchOne(at, end);
        if (matchEnd > at) matches.pushPair(at, matchEnd);
        at = matchEnd > at ? matchEnd : Utf8.next(at);
        continue;
      }
      at = PatternScanner.addMatches(at, starts, matches);
    }
    return at;
  }

  /** Adds the matches up to the block's last start, and returns that. In rounds, so that the loop's end is predicted. */
  @inline private static addMatches(block: i32, starts: u64, matches: List<i32>): i32 {
    matches.reserve(2 * (BLOCK_BYTES + ROUND_MATCHES));
    store<i32>(matches.end, block);
    for (let rest = starts, seam = matches.end + sizeof<i32>(); rest != 0; seam += ROUND_MATCHES * sizeof<u64>()) {
      rest = PatternScanner.addFour(block, rest, seam);
      rest = PatternScanner.addFour(block, rest, seam + 4 * sizeof<u64>());
      rest = PatternScanner.addFour(block, rest, seam + 8 * sizeof<u64>());
    }
    matches.length += 2 * i32(popcnt(starts));
    return block + BLOCK_BYTES - 1 - i32(clz(starts));
  }

  /** Returns the starts that are left. It may write too many. */
  @inline private static addFour(block: i32, starts: u64, seam: i32): u64 {
    const second = PatternScanner.addOne(block, starts, seam);
    const third = PatternScanner.addOne(block, second, seam + sizeof<u64>());
    const fourth = PatternScanner.addOne(block, third, seam + 2 * sizeof<u64>());
    return PatternScanner.addOne(block, fourth, seam + 3 * sizeof<u64>());
  }

  /** Writes the next start twice: as one match's end, and the next one's start. */
  @inline private static addOne(block: i32, starts: u64, seam: i32): u64 {
    const place = block + i32(ctz(starts));
    store<i32>(seam, place);
    store<i32>(seam, place, sizeof<i32>());
    return starts & (starts - 1);
  }

  @inline private matchOne(start: i32, end: i32): i32 {
    if (this.scanner == Scanner.Gpt2) return matchGpt2(start, end);
    if (this.scanner == Scanner.O200k) return matchO200k(start, end);
    if (this.scanner == Scanner.DeepSeek) return matchDeepSeek(start, end);
    return matchLlama3(start, end, this.scanner == Scanner.Qwen ? 1 : 3);
  }
}

/** The pre-tokenizers that drop spaces. */
@final
class WordScanner extends Matcher {
  constructor(private scanner: Scanner) {
    super();
  }

  findSome(_start: i32, from: i32, end: i32, matches: List<i32>): i32 {
    const windowEnd = min(end, from + WINDOW_BYTES);
    let at = Chars.skip(from, end, CharClass.Space);
    while (at < windowEnd) {
      let wordEnd = isWorthABlock(at, end) ? addAsciiWords(this.scanner, at, end, matches) : at;
      if (wordEnd == at) {
        wordEnd = this.matchOne(at, end);
        matches.pushPair(at, wordEnd);
      }
      at = Chars.skip(wordEnd, end, CharClass.Space);
    }
    return at;
  }

  @inline private matchOne(start: i32, end: i32): i32 {
    if (this.scanner == Scanner.WhitespaceSplit) return Chars.skipUntil(start, end, CharClass.Space);
    if (this.scanner == Scanner.Bert) {
      return max(Utf8.next(start), Chars.skipUntil(start, end, CharClass.Space | CharClass.BertPunctuation));
    }
    if (Chars.is(start, end, CharClass.Word)) return Chars.skip(start, end, CharClass.Word);
    return Chars.skipUntil(start, end, CharClass.Space | CharClass.Word);
  }
}

export function newScanner(scanner: Scanner): Matcher {
  const dropsSpaces = scanner == Scanner.Bert || scanner == Scanner.Whitespace || scanner == Scanner.WhitespaceSplit;
  if (dropsSpaces) return new WordScanner(scanner);
  return new PatternScanner(scanner);
}
