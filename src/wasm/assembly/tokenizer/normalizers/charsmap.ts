import { ByteSet } from '../../core/byte-set';
import { List } from '../../core/list';
import { NONE } from '../../core/memory';
import { FIRST_NON_ASCII, Utf8 } from '../../core/utf8';

/** The bit fields of a unit in a Darts-clone double array. */
class Unit {
  /** A unit that holds a value has its top bit set, so that it matches no byte. */
  @inline static label(unit: u32): i32 {
    return i32(unit & 0x800000ff);
  }

  @inline static endsKey(unit: u32): bool {
    return (unit & 0x100) != 0;
  }

  @inline static offset(unit: u32): i32 {
    return i32((unit >> 10) << ((unit & 0x200) >> 6));
  }

  @inline static value(unit: u32): i32 {
    return i32(unit & 0x7fffffff);
  }
}

/** SentencePiece's `precompiled_charsmap`: a trie of source strings, and their NUL-ended replacements. */
@final
export class Charsmap {
  /** Every byte but the ASCII that no rule applies to when more ASCII follows. */
  stops: ByteSet = new ByteSet();
  // The replacement of the rule that `match` found last.
  replacementStart: i32 = 0;
  replacementEnd: i32 = 0;

  /** The replacements must be valid UTF-8, and end with a NUL. */
  constructor(
    private units: List<u32>,
    private replacements: List<u8>,
  ) {
    for (let byte = 0; byte < 256; byte++)
      if (byte >= FIRST_NON_ASCII || this.startsAsciiRule(byte)) this.stops.add(byte);
  }

  /** The end of the shortest or the longest source string at `start`, or `start` if there is none. */
  match(start: i32, end: i32, wantsLongest: bool): i32 {
    let matchEnd = start;
    let node = 0;
    for (let at = start; at < end; at++) {
      node = this.child(node, Utf8.byte(at));
      if (node == NONE) break;
      if (!Unit.endsKey(this.units.at(node)) || !this.readReplacement(node, at + 1, end)) continue;
      matchEnd = at + 1;
      if (!wantsLongest) break;
    }
    return matchEnd;
  }

  startsRule(byte: i32): bool {
    return this.child(0, byte) != NONE;
  }

  @inline private child(node: i32, byte: i32): i32 {
    const units = this.units;
    if (node >= units.length || byte == 0) return NONE;
    const child = node ^ Unit.offset(units.at(node)) ^ byte;
    return child < units.length && Unit.label(units.at(child)) == byte ? child : NONE;
  }

  /** False for a rule of a damaged table, which could otherwise lead outside it or cut a character in two. */
  private readReplacement(node: i32, sourceEnd: i32, end: i32): bool {
    const leaf = node ^ Unit.offset(this.units.at(node));
    if (leaf >= this.units.length || Unit.value(this.units.at(leaf)) >= this.replacements.length) return false;
    let at = this.replacements.addressOf(Unit.value(this.units.at(leaf)));
    if (Utf8.isContinuation(at) || (sourceEnd < end && Utf8.isContinuation(sourceEnd))) return false;
    this.replacementStart = at;
    while (Utf8.byte(at) != 0) at++;
    this.replacementEnd = at;
    return true;
  }

  private startsAsciiRule(byte: i32): bool {
    const node = this.child(0, byte);
    if (node == NONE) return false;
    for (let second = 0; second < FIRST_NON_ASCII; second++) if (this.child(node, second) != NONE) return true;
    return Unit.endsKey(this.units.at(node));
  }
}
