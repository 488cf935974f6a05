import { FormEntry } from '../../../tokenizer/codes';
import { List, Records, Strings } from '../../core/list';
import { ABSENT, PairTable } from '../../core/pair-table';
import { FIRST_NON_ASCII, Utf8 } from '../../core/utf8';
import { Text } from '../text';
import { CountingRewriter } from './changes';

// Hangul syllables compose by arithmetic: see section 3.12 of the Unicode Standard.
const FIRST_SYLLABLE = 0xac00;
const FIRST_LEAD = 0x1100;
const FIRST_VOWEL = 0x1161;
const NO_TRAIL = 0x11a7;
const LEADS = 19;
const VOWELS = 21;
const TRAILS = 28;
const NO_STARTER = -1;

function isWithin(code: i32, first: i32, count: i32): bool {
  return u32(code - first) < u32(count);
}

@unmanaged
class Char {
  code: i32;
  combiningClass: i32;
  change: i32;

  @inline assign(other: Char): void {
    this.code = other.code;
    this.combiningClass = other.combiningClass;
    this.change = other.change;
  }
}

/** NFD, NFKD, NFC or NFKC. Stable text is copied, and only the runs around unstable characters are taken apart. */
@final
export class NormalForm extends CountingRewriter {
  private chars: Records<Char> = new Records<Char>();
  private sorted: Records<Char> = new Records<Char>();
  private count: i32 = 0;
  private compositions: PairTable;

  /**
   * `decompositionNumbers` counts from 1 into `decompositions`. `triples` has each composite followed by its two parts,
   * and is empty for a form that does not compose.
   */
  constructor(
    private entries: List<u16>,
    private decompositionNumbers: List<u16>,
    private decompositions: Strings,
    private triples: List<i32>,
  ) {
    super();
    const compositions = new PairTable(triples.length / 3);
    for (let at = 0; at < triples.length; at += 3)
      compositions.set(triples.at(at + 1), triples.at(at + 2), triples.at(at));
    this.compositions = compositions;
  }

  transform(start: i32, end: i32, target: Text): void {
    const composes = this.triples.length > 0;
    let copied = start;
    for (let at = start; at < end;) {
      if (Utf8.byte(at) < FIRST_NON_ASCII) {
        at = Utf8.skipAscii(at, end);
      } else if (!this.isUnstable(at)) {
        at = Utf8.next(at);
      } else {
        const runStart = composes && at > copied ? Utf8.previous(at) : at;
        while (at < end && this.isUnstable(at)) at = Utf8.next(at);
        this.keep(copied, runStart, target);
        this.decompose(runStart, at);
        this.orderMarks();
        if (composes) this.compose();
        for (let index = 0; index < this.count; index++) {
          target.pushChar(this.chars.at(index).code);
          if (target.tracked) this.changes.push(this.chars.at(index).change);
        }
        copied = at;
      }
    }
    this.keep(copied, end, target);
  }

  @inline private isUnstable(address: i32): bool {
    return (i32(this.entries.at(Utf8.decode(address))) & FormEntry.Unstable) != 0;
  }

  private add(code: i32, change: i32): void {
    const char = this.chars.ensure(this.count + 1).at(this.count++);
    char.code = code;
    char.combiningClass = i32(this.entries.at(code)) & FormEntry.ClassMask;
    char.change = change;
  }

  private decompose(start: i32, end: i32): void {
    this.count = 0;
    for (let at = start; at < end; at = Utf8.next(at)) {
      const code = Utf8.decode(at);
      const number = i32(this.decompositionNumbers.at(code));
      if (number > 0) {
        const first = this.decompositions.start(number - 1);
        for (let part = first; part < this.decompositions.end(number - 1); part = Utf8.next(part)) {
          this.add(Utf8.decode(part), i32(part > first));
        }
      } else if (isWithin(code, FIRST_SYLLABLE, LEADS * VOWELS * TRAILS)) {
        const syllable = code - FIRST_SYLLABLE;
        this.add(FIRST_LEAD + syllable / (VOWELS * TRAILS), 0);
        this.add(FIRST_VOWEL + ((syllable / TRAILS) % VOWELS), 1);
        if (syllable % TRAILS != 0) this.add(NO_TRAIL + (syllable % TRAILS), 1);
      } else {
        this.add(code, 0);
      }
    }
  }

  private orderMarks(): void {
    for (let first = 0; first < this.count; first++) {
      let last = first;
      while (last < this.count && this.chars.at(last).combiningClass != 0) last++;
      if (last - first > 1) this.sortMarks(first, last);
      first = last;
    }
  }

  /** A stable sort with one pass for each class that occurs, which stays linear however many marks there are. */
  private sortMarks(first: i32, last: i32): void {
    const sorted = this.sorted.ensure(last - first);
    for (let done = 0, wanted = 0; done < last - first;) {
      let nextWanted = i32.MAX_VALUE;
      for (let index = first; index < last; index++) {
        const char = this.chars.at(index);
        if (char.combiningClass == wanted) sorted.at(done++).assign(char);
        else if (char.combiningClass > wanted) nextWanted = min(nextWanted, char.combiningClass);
      }
      wanted = nextWanted;
    }
    for (let index = first; index < last; index++) this.chars.at(index).assign(sorted.at(index - first));
  }

  private compose(): void {
    const chars = this.chars;
    let starter = NO_STARTER;
    let kept = 0;
    for (let index = 0; index < this.count; index++) {
      const char = chars.at(index);
      const reachesStarter =
        starter != NO_STARTER && (starter == kept - 1 || chars.at(kept - 1).combiningClass < char.combiningClass);
      const composite = reachesStarter ? this.composite(chars.at(starter).code, char.code) : ABSENT;
      if (composite != ABSENT) {
        chars.at(starter).code = composite;
        chars.at(starter).change += char.change - 1;
      } else {
        if (char.combiningClass == 0) starter = kept;
        chars.at(kept++).assign(char);
      }
    }
    this.count = kept;
  }

  private composite(first: i32, second: i32): i32 {
    if (isWithin(first, FIRST_LEAD, LEADS) && isWithin(second, FIRST_VOWEL, VOWELS)) {
      return FIRST_SYLLABLE + ((first - FIRST_LEAD) * VOWELS + second - FIRST_VOWEL) * TRAILS;
    }
    const lacksTrail =
      isWithin(first, FIRST_SYLLABLE, LEADS * VOWELS * TRAILS) && (first - FIRST_SYLLABLE) % TRAILS == 0;
    if (lacksTrail && isWithin(second, NO_TRAIL + 1, TRAILS - 1)) return first + second - NO_TRAIL;
    return this.compositions.get(first, second);
  }
}
