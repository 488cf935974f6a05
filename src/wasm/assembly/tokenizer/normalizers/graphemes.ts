import { Grapheme } from '../../../tokenizer/codes';
import { List } from '../../core/list';
import { CARRIAGE_RETURN, LINE_FEED, Utf8 } from '../../core/utf8';

function joinsHangul(before: i32, after: i32): bool {
  if (before & Grapheme.EndsWithLead) return (after & (Grapheme.StartsWithLead | Grapheme.StartsWithVowel)) != 0;
  if (before & Grapheme.EndsWithVowel) return (after & (Grapheme.StartsWithVowel | Grapheme.StartsWithTrail)) != 0;
  return (before & Grapheme.EndsWithTrail) != 0 && (after & Grapheme.StartsWithTrail) != 0;
}

/** The end of the extended grapheme cluster at `start`, by the rules of UAX #29. */
export function graphemeEnd(properties: List<u16>, start: i32, end: i32): i32 {
  let before = i32(properties.at(Utf8.decode(start)));
  let at = Utf8.next(start);
  if (before & Grapheme.Control) {
    return at < end && Utf8.byte(start) == CARRIAGE_RETURN && Utf8.byte(at) == LINE_FEED ? at + 1 : at;
  }
  let inEmoji = false;
  let inConjunct = false;
  let isLinked = false;
  let isHalfFlag = false;
  for (; at < end; at = Utf8.next(at)) {
    const after = i32(properties.at(Utf8.decode(at)));
    if (after & Grapheme.Control) break;
    const awaitsEmoji = inEmoji && (before & Grapheme.Joiner) != 0;
    inEmoji = (before & Grapheme.Pictographic) != 0 || (inEmoji && (before & Grapheme.Extend) != 0);
    const extendsConjunct = inConjunct && (before & (Grapheme.IndicLinker | Grapheme.IndicExtend)) != 0;
    isLinked = extendsConjunct && (isLinked || (before & Grapheme.IndicLinker) != 0);
    inConjunct = extendsConjunct || (before & Grapheme.IndicConsonant) != 0;
    isHalfFlag = !isHalfFlag && (before & Grapheme.RegionalIndicator) != 0;

    const joins =
      (after & (Grapheme.Extend | Grapheme.Joiner | Grapheme.SpacingMark)) != 0 ||
      (before & Grapheme.Prepend) != 0 ||
      joinsHangul(before, after) ||
      (awaitsEmoji && (after & Grapheme.Pictographic) != 0) ||
      (isLinked && (after & Grapheme.IndicConsonant) != 0) ||
      (isHalfFlag && (after & Grapheme.RegionalIndicator) != 0);
    if (!joins) break;
    before = after;
  }
  return at;
}
