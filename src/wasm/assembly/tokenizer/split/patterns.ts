// The common split patterns, written out by hand. Each function gives the end of the match that starts at `start`.
// `lib/tokenizer/split-patterns.ts` has the expressions that they stand for.
import { CharClass } from '../../../tokenizer/codes';
import { Chars } from '../../core/chars';
import { CARRIAGE_RETURN, LINE_FEED, LOWER_A, LOWER_CASE_BIT, SPACE, Utf8 } from '../../core/utf8';

export const APOSTROPHE = 0x27;
export const SLASH = 0x2f;
/** U+017F, which matches `s` when case is ignored. */
const LONG_S = 0x17f;
const NOT_SYMBOL = CharClass.Letter | CharClass.Number | CharClass.Space;

function isLetter(code: i32, letter: string): bool {
  return code == i32(load<u16>(changetype<usize>(letter)));
}

/** `'s|'t|'re|'ve|'m|'ll|'d`, or `start` if none is there. */
function contraction(start: i32, end: i32, ignoresCase: bool): i32 {
  if (start + 1 >= end || Utf8.byte(start) != APOSTROPHE) return start;
  if (ignoresCase && Utf8.decode(start + 1) == LONG_S) return Utf8.next(start + 1);
  const fold = ignoresCase ? LOWER_CASE_BIT : 0;
  const first = Utf8.byte(start + 1) | fold;
  if (isLetter(first, 's') || isLetter(first, 't') || isLetter(first, 'm') || isLetter(first, 'd')) return start + 2;
  if (start + 2 == end) return start;
  const second = Utf8.byte(start + 2) | fold;
  if (isLetter(second, 'e') && (isLetter(first, 'r') || isLetter(first, 'v'))) return start + 3;
  return isLetter(first, 'l') && isLetter(second, 'l') ? start + 3 : start;
}

/** `\s+(?!\S)|\s+`, given where the run of spaces ends. */
function spaces(start: i32, runEnd: i32, end: i32): i32 {
  const last = Utf8.previous(runEnd);
  return runEnd < end && last > start ? last : runEnd;
}

/** `\s*[\r\n]+|\s+(?!\S)|\s+` */
function linesOrSpaces(start: i32, end: i32): i32 {
  const runEnd = Chars.skip(start, end, CharClass.Space);
  for (let at = runEnd; at > start; at--) {
    if (Utf8.byte(at - 1) == LINE_FEED || Utf8.byte(at - 1) == CARRIAGE_RETURN) return at;
  }
  return spaces(start, runEnd, end);
}

function digits(start: i32, end: i32, maxCount: i32): i32 {
  let at = start;
  for (let count = 0; count < maxCount && Chars.is(at, end, CharClass.Number); count++) at = Utf8.next(at);
  return at;
}

/** ` ?[^\s\p{L}\p{N}]+[\r\n]*`, with slashes among the newlines or without, or else `linesOrSpaces`. */
function symbolsOrSpaces(start: i32, end: i32, takesSlashes: bool): i32 {
  const first = Utf8.byte(start) == SPACE ? start + 1 : start;
  let at = Chars.skipUntil(first, end, NOT_SYMBOL);
  if (at == first) return linesOrSpaces(start, end);
  while (Chars.is(at, end, CharClass.Newline) || (takesSlashes && at < end && Utf8.byte(at) == SLASH)) at++;
  return at;
}

export function matchGpt2(start: i32, end: i32): i32 {
  const contractionEnd = contraction(start, end, false);
  if (contractionEnd > start) return contractionEnd;
  const first = Utf8.byte(start) == SPACE && start + 1 < end ? start + 1 : start;
  const kind = Chars.classAt(first) & NOT_SYMBOL;
  if (kind == CharClass.Space) return spaces(start, Chars.skip(start, end, CharClass.Space), end);
  return kind == 0 ? Chars.skipUntil(first, end, NOT_SYMBOL) : Chars.skip(first, end, kind);
}

/** Llama 3 and cl100k take up to three digits at a time, and Qwen one. */
export function matchLlama3(start: i32, end: i32, maxDigits: i32): i32 {
  const contractionEnd = contraction(start, end, true);
  if (contractionEnd > start) return contractionEnd;
  const flags = Chars.classAt(start);
  if (flags & CharClass.Number) return digits(start, end, maxDigits);
  if ((flags & CharClass.Newline) == 0) {
    const second = Utf8.next(start);
    const lettersEnd = Chars.skip(second, end, CharClass.Letter);
    if (lettersEnd > second || (flags & CharClass.Letter) != 0) return lettersEnd;
  }
  return symbolsOrSpaces(start, end, false);
}

/** `NotLower* NotUpper+`, or 0. Caseless letters and marks are in both classes, so the first may have to give back. */
function lowerWord(start: i32, end: i32): i32 {
  let at = Chars.skip(start, end, CharClass.NotLower);
  if (Chars.is(at, end, CharClass.NotUpper)) return Chars.skip(at, end, CharClass.NotUpper);
  while (at > start && !Chars.is(Utf8.previous(at), end, CharClass.NotUpper)) at = Utf8.previous(at);
  return at > start ? at : 0;
}

export function matchO200k(start: i32, end: i32): i32 {
  const flags = Chars.classAt(start);
  if (flags & CharClass.Number) return digits(start, end, 3);
  const first = flags & (CharClass.Letter | CharClass.Newline) ? start : Utf8.next(start);
  let wordEnd = lowerWord(first, end);
  // A mark can be the word as well as what leads it.
  if (wordEnd == 0 && (flags & CharClass.Mark) != 0) wordEnd = lowerWord(start, end);
  if (wordEnd == 0 && Chars.is(first, end, CharClass.NotLower)) wordEnd = Chars.skip(first, end, CharClass.NotLower);
  return wordEnd == 0 ? symbolsOrSpaces(start, end, true) : contraction(wordEnd, end, true);
}

function isAsciiLetter(address: i32): bool {
  return u32((Utf8.byte(address) | LOWER_CASE_BIT) - LOWER_A) < 26;
}

/** Unlike the others, this pattern leaves some characters unmatched: then the result is `start`. */
export function matchDeepSeek(start: i32, end: i32): i32 {
  const flags = Chars.classAt(start);
  const second = Utf8.next(start);
  if (flags & CharClass.PunctuationOrSymbol) {
    let at = second;
    if (second == start + 1) while (at < end && isAsciiLetter(at)) at++;
    if (at > second) return at;
  } else if ((flags & CharClass.Newline) == 0) {
    const lettersEnd = Chars.skip(second, end, CharClass.Letter | CharClass.Mark);
    if (lettersEnd > second || (flags & (CharClass.Letter | CharClass.Mark)) != 0) return lettersEnd;
  }
  const first = Utf8.byte(start) == SPACE ? second : start;
  const symbolsEnd = Chars.skip(first, end, CharClass.PunctuationOrSymbol);
  if (symbolsEnd > first) return Chars.skip(symbolsEnd, end, CharClass.Newline);
  return flags & CharClass.Space ? linesOrSpaces(start, end) : start;
}
