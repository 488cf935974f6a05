// The hand-written split patterns on up to 64 bytes of ASCII at once. SIMD turns the bytes into one bit mask
// for each kind of character, with the first byte in the lowest bit, and bit operations give the starts of the matches.
// So `mask << 1` reads "the byte before is…", and `mask >> 1` reads "the byte after is…".
import { Scanner } from '../../../tokenizer/codes';
import { List } from '../../core/list';
import { VECTOR_BYTES } from '../../core/memory';
import { CARRIAGE_RETURN, LINE_FEED, LOWER_A, LOWER_CASE_BIT, SPACE, TAB } from '../../core/utf8';
import { APOSTROPHE, SLASH } from './patterns';

export const BLOCK_BYTES = 64;
const DIGIT_ZERO = 0x30;
const UNDERSCORE = 0x5f;
const DELETE = 0x7f;

/** The masks of the block at `start`. Each is made in one go, so that its constants are built once. */
class Block {
  @inline static nonAscii(start: i32): u64 {
    return Block.join(Block.at(start, 0), Block.at(start, 1), Block.at(start, 2), Block.at(start, 3));
  }

  @inline static equal(start: i32, byte: i32): u64 {
    const wanted = i8x16.splat(i8(byte));
    return Block.join(
      i8x16.eq(Block.at(start, 0), wanted),
      i8x16.eq(Block.at(start, 1), wanted),
      i8x16.eq(Block.at(start, 2), wanted),
      i8x16.eq(Block.at(start, 3), wanted),
    );
  }

  /** The `count` values from `first` on, once `setBits` have been set in each byte. */
  @inline static within(start: i32, first: i32, count: i32, setBits: i32 = 0): u64 {
    return Block.join(
      Block.lanesWithin(Block.at(start, 0), first, count, setBits),
      Block.lanesWithin(Block.at(start, 1), first, count, setBits),
      Block.lanesWithin(Block.at(start, 2), first, count, setBits),
      Block.lanesWithin(Block.at(start, 3), first, count, setBits),
    );
  }

  @inline static letters(start: i32): u64 {
    return Block.within(start, LOWER_A, 26, LOWER_CASE_BIT);
  }

  @inline static digits(start: i32): u64 {
    return Block.within(start, DIGIT_ZERO, 10);
  }

  /** White space, but for the space itself. */
  @inline static controlSpaces(start: i32): u64 {
    return Block.within(start, TAB, CARRIAGE_RETURN - TAB + 1);
  }

  /** With the space. */
  @inline static printable(start: i32): u64 {
    return Block.within(start, SPACE, DELETE - SPACE);
  }

  /** Where ASCII ends, or the text. */
  @inline static stops(start: i32, end: i32): u64 {
    return Block.nonAscii(start) | (end - start < BLOCK_BYTES ? u64(1) << u64(end - start) : 0);
  }

  @inline private static at(start: i32, vector: i32): v128 {
    return v128.load(start + vector * VECTOR_BYTES);
  }

  @inline private static lanesWithin(bytes: v128, first: i32, count: i32, setBits: i32): v128 {
    const folded = setBits == 0 ? bytes : v128.or(bytes, i8x16.splat(i8(setBits)));
    return i8x16.lt_s(i8x16.add(folded, i8x16.splat(i8(128 - first))), i8x16.splat(i8(count - 128)));
  }

  @inline private static join(a: v128, b: v128, c: v128, d: v128): u64 {
    const low = u32(i8x16.bitmask(a) | (i8x16.bitmask(b) << VECTOR_BYTES));
    return u64(low) | (u64(u32(i8x16.bitmask(c) | (i8x16.bitmask(d) << VECTOR_BYTES))) << 32);
  }
}

class Mask {
  @inline static runStarts(mask: u64): u64 {
    return mask & ~(mask << 1);
  }

  /** The bits below the lowest one; all of them if there is none. */
  @inline static before(mask: u64): u64 {
    return (mask - 1) & ~mask;
  }
}

/** The starts of `\p{N}{1,3}`. */
function digitGroups(digit: u64): u64 {
  const fourthOrLater = digit & (digit << 1) & (digit << 2);
  let starts: u64 = 0;
  for (let group = Mask.runStarts(digit); group != 0; group = (group << 3) & fourthOrLater) starts |= group;
  return starts;
}

/** The starts of `\s*[\r\n]+|\s+(?!\S)|\s+`, where symbols have taken the newlines that follow them. */
function spaceStarts(space: u64, newline: u64, symbol: u64): u64 {
  // Adding a run's lowest bit carries through the run: it clears it, and sets the bit after it.
  const taken = newline & ~(newline + (newline & (symbol << 1)));
  const inline = space & ~newline;
  let starts = Mask.runStarts(space & ~taken) | (inline & ~(space >> 1));
  for (let indents = inline & (newline << 1); indents != 0; indents &= indents - 1) {
    const indent = indents & -indents;
    if (((inline + indent) & newline) == 0) starts |= indent;
  }
  return starts;
}

/**
 * A bit for each later match that starts in the block, given that one starts at its first byte. It stops short of
 * whatever needs more than these masks: other scripts, contractions, the end. The caller goes on from the last bit.
 */
export function asciiMatchStarts(scanner: Scanner, start: i32, end: i32): u64 {
  const letter = Block.letters(start);
  const digit = Block.digits(start);
  const blank = Block.equal(start, SPACE);
  const space = blank | Block.controlSpaces(start);
  let stop = Block.stops(start, end) | (Block.equal(start, APOSTROPHE) & (letter >> 1));
  const symbol = ~(letter | digit | space);
  const symbolStarts = Mask.runStarts(symbol) & ~(blank << 1);

  let starts = symbolStarts;
  if (scanner == Scanner.Gpt2) {
    starts |= (Mask.runStarts(letter) | Mask.runStarts(digit)) & ~(blank << 1);
    starts |= Mask.runStarts(space) | (space & ~(space >> 1));
  } else {
    const newline = Block.equal(start, LINE_FEED) | Block.equal(start, CARRIAGE_RETURN);
    starts |= Mask.runStarts(letter) & ~(((space & ~newline) | symbolStarts) << 1);
    starts |= scanner == Scanner.Qwen ? digit : digitGroups(digit);
    starts |= spaceStarts(space, newline, symbol);
    // DeepSeek's pattern matches neither digits nor control characters. Without them, it splits ASCII as Llama 3's does.
    if (scanner == Scanner.DeepSeek) stop |= digit | ~(Block.printable(start) | space);
    if (scanner == Scanner.O200k) {
      const lower = Block.within(start, LOWER_A, 26);
      starts |= letter & ~lower & (lower << 1);
      stop |= Block.equal(start, SLASH) & (newline << 1);
    }
  }

  // How a run of spaces splits depends on how it ends, so only what precedes the last other character is certain.
  const solid = ~space & (Mask.before(stop) >> 1);
  return solid == 0 ? 0 : starts & (u64.MAX_VALUE >> clz(solid)) & ~u64(1);
}

/**
 * For the pre-tokenizers that drop spaces: adds the words that surely end in the block, and returns where to go on.
 * No word may reach into the block from before it.
 */
export function addAsciiWords(scanner: Scanner, start: i32, end: i32, words: List<i32>): i32 {
  const stop = Block.stops(start, end);
  const space = Block.equal(start, SPACE) | Block.controlSpaces(start);
  let symbol: u64 = 0;
  if (scanner != Scanner.WhitespaceSplit) {
    const others = scanner == Scanner.Bert ? ~Block.printable(start) : Block.equal(start, UNDERSCORE);
    symbol = ~(Block.letters(start) | Block.digits(start) | others | space);
  }
  let starts = Mask.runStarts(~(space | symbol)) | (scanner == Scanner.Bert ? symbol : Mask.runStarts(symbol));
  let at = start;
  words.reserve(2 * BLOCK_BYTES);
  let count = words.length;
  for (let ends = (starts | space) & (~space << 1) & Mask.before(stop); ends != 0; ends &= ends - 1, count += 2) {
    words.put(count, start + i32(ctz(starts)));
    at = start + i32(ctz(ends));
    words.put(count + 1, at);
    starts &= starts - 1;
  }
  words.length = count;
  return at;
}
