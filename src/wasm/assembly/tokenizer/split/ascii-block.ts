// The hand-written split patterns on up to 64 bytes of ASCII at once. SIMD turns the bytes into one bit mask
// for each kind of character, with the first byte in the lowest bit, and bit operations give the starts of the matches.
// So `mask << 1` reads "the byte before is…", and `mask >> 1` reads "the byte after is…".
import { Scanner } from '../../../tokenizer/codes';
import { List } from '../../core/list';
import { VECTOR_BYTES } from '../../core/memory';
import { CARRIAGE_RETURN, LINE_FEED, SPACE } from '../../core/utf8';
import { APOSTROPHE, LOWER_CASE_BIT, SLASH } from './patterns';

export const BLOCK_BYTES = 64;
const TAB = 0x09;
const DIGIT_ZERO = 0x30;
const UNDERSCORE = 0x5f;
const LOWER_A = 0x61;
const DELETE = 0x7f;

class Mask {
  @inline static equal(bytes: v128, byte: i32): v128 {
    return i8x16.eq(bytes, i8x16.splat(i8(byte)));
  }

  @inline static within(bytes: v128, first: i32, count: i32): v128 {
    return i8x16.lt_s(i8x16.add(bytes, i8x16.splat(i8(128 - first))), i8x16.splat(i8(count - 128)));
  }

  /** With the space. */
  @inline static printable(bytes: v128): v128 {
    return Mask.within(bytes, SPACE, DELETE - SPACE);
  }

  @inline static letters(bytes: v128): v128 {
    return Mask.within(v128.or(bytes, i8x16.splat(i8(LOWER_CASE_BIT))), LOWER_A, 26);
  }

  @inline static bits(lanes: v128, offset: i32): u64 {
    return u64(u32(i8x16.bitmask(lanes))) << u64(offset);
  }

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
  let letter: u64 = 0;
  let lower: u64 = 0;
  let digit: u64 = 0;
  let blank: u64 = 0;
  let space: u64 = 0;
  let newline: u64 = 0;
  let apostrophe: u64 = 0;
  let slash: u64 = 0;
  let stop: u64 = end - start < BLOCK_BYTES ? u64(1) << u64(end - start) : 0;
  for (let offset = 0; offset < BLOCK_BYTES; offset += VECTOR_BYTES) {
    const bytes = v128.load(start + offset);
    stop |= Mask.bits(bytes, offset);
    letter |= Mask.bits(Mask.letters(bytes), offset);
    digit |= Mask.bits(Mask.within(bytes, DIGIT_ZERO, 10), offset);
    blank |= Mask.bits(Mask.equal(bytes, SPACE), offset);
    space |= Mask.bits(Mask.within(bytes, TAB, CARRIAGE_RETURN - TAB + 1), offset);
    apostrophe |= Mask.bits(Mask.equal(bytes, APOSTROPHE), offset);
    if (scanner == Scanner.Gpt2) continue;
    newline |= Mask.bits(v128.or(Mask.equal(bytes, LINE_FEED), Mask.equal(bytes, CARRIAGE_RETURN)), offset);
    // DeepSeek's pattern matches neither digits nor control characters. Without them, it splits ASCII as Llama 3's does.
    if (scanner == Scanner.DeepSeek) stop |= digit | (Mask.bits(v128.not(Mask.printable(bytes)), offset) & ~space);
    if (scanner != Scanner.O200k) continue;
    lower |= Mask.bits(Mask.within(bytes, LOWER_A, 26), offset);
    slash |= Mask.bits(Mask.equal(bytes, SLASH), offset);
  }
  space |= blank;
  stop |= (apostrophe & (letter >> 1)) | (slash & (newline << 1));
  const symbol = ~(letter | digit | space);
  const symbolStarts = Mask.runStarts(symbol) & ~(blank << 1);

  let starts = symbolStarts;
  if (scanner == Scanner.Gpt2) {
    starts |= (Mask.runStarts(letter) | Mask.runStarts(digit)) & ~(blank << 1);
    starts |= Mask.runStarts(space) | (space & ~(space >> 1));
  } else {
    starts |= Mask.runStarts(letter) & ~(((space & ~newline) | symbolStarts) << 1);
    starts |= letter & ~lower & (lower << 1);
    starts |= scanner == Scanner.Qwen ? digit : digitGroups(digit);
    starts |= spaceStarts(space, newline, symbol);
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
  let space: u64 = 0;
  let symbol: u64 = 0;
  let stop: u64 = end - start < BLOCK_BYTES ? u64(1) << u64(end - start) : 0;
  for (let offset = 0; offset < BLOCK_BYTES; offset += VECTOR_BYTES) {
    const bytes = v128.load(start + offset);
    stop |= Mask.bits(bytes, offset);
    space |= Mask.bits(v128.or(Mask.equal(bytes, SPACE), Mask.within(bytes, TAB, CARRIAGE_RETURN - TAB + 1)), offset);
    if (scanner == Scanner.WhitespaceSplit) continue;
    const others = scanner == Scanner.Bert ? v128.not(Mask.printable(bytes)) : Mask.equal(bytes, UNDERSCORE);
    symbol |= Mask.bits(
      v128.not(v128.or(v128.or(Mask.letters(bytes), Mask.within(bytes, DIGIT_ZERO, 10)), others)),
      offset,
    );
  }
  symbol &= ~space;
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
