import { List } from '../../core/list';
import { Bytes } from '../../core/memory';
import { DEAD_END, ROOT, Trie } from '../../core/trie';
import { SPACE, Utf8 } from '../../core/utf8';
import { Rewriter } from '../step';
import { Text } from '../text';
import { Charsmap } from './charsmap';

/** SentencePiece's own normalizer: the longest rule wins, user-defined pieces stay, and spaces become `marker`. */
@final
export class SentencePieceNormalizer extends Rewriter {
  // What the text that `read` took last becomes.
  private resultStart: i32 = 0;
  private resultEnd: i32 = 0;
  /** Whether no rule and no user-defined piece starts with a space, as is usual. */
  private spaceIsPlain: bool = false;

  constructor(
    private charsmap: Charsmap,
    private userDefined: Trie,
    private marker: List<u8>,
    private addsPrefix: bool,
    private addsSuffix: bool,
    private collapsesSpaces: bool,
  ) {
    super();
    this.spaceIsPlain = !charsmap.startsRule(SPACE) && userDefined.step(ROOT, SPACE) == DEAD_END;
    charsmap.stops.add(SPACE);
    for (let byte = 0; byte < 256; byte++) if (userDefined.step(ROOT, byte) != DEAD_END) charsmap.stops.add(byte);
  }

  rewrite(source: Text, start: i32, end: i32, target: Text): void {
    let at = start;
    while (this.collapsesSpaces && this.spaceIsPlain && at < end && Utf8.byte(at) == SPACE) at++;
    while (this.collapsesSpaces && at < end) {
      const next = this.read(at, end);
      if (this.resultEnd - this.resultStart != 1 || Utf8.byte(this.resultStart) != SPACE) break;
      at = next;
    }
    if (at == end) return;

    const first = target.bytes.length;
    if (this.addsPrefix) target.insert(this.marker, source, at);
    this.writeBody(source, at, end, target);
    let originEnd = target.tracked ? source.originEnd(end - 1) : 0;
    while (this.collapsesSpaces && this.endsWithMarker(target.bytes, first)) {
      target.bytes.length -= this.marker.length;
      if (target.tracked) originEnd = target.originStart(target.bytes.end);
    }
    if (target.tracked) target.originStarts.length = target.originEnds.length = target.bytes.length;
    if (this.addsSuffix) target.bytes.append(this.marker.data, this.marker.length);
    if (!target.tracked) return;

    // SentencePiece's offsets leave no gaps: each byte's origin ends where the next one's starts.
    target.fillOrigins(target.bytes.length, originEnd, originEnd);
    for (let index = target.bytes.length - 1; index >= first; index--) {
      target.originEnds.put(index, originEnd);
      originEnd = target.originStarts.at(index);
    }
  }

  private writeBody(source: Text, start: i32, end: i32, target: Text): void {
    let skipsSpaces = this.collapsesSpaces;
    for (let at = start; at < end;) {
      // The last of a run of plain ASCII may begin a rule together with a character that is not ASCII.
      const stop = this.charsmap.stops.find(at, end);
      const plainEnd = stop < end && load<i8>(stop) < 0 ? stop - 1 : stop;
      if (plainEnd > at) {
        target.copy(source, at, plainEnd);
        skipsSpaces = false;
        at = plainEnd;
        if (at == end) return;
      }
      if (this.spaceIsPlain && Utf8.byte(at) == SPACE) {
        if (!skipsSpaces) target.insert(this.marker, source, at);
        skipsSpaces = this.collapsesSpaces;
        at++;
        while (skipsSpaces && at < end && Utf8.byte(at) == SPACE) at++;
        continue;
      }
      const next = this.read(at, end);
      let byte = this.resultStart;
      while (skipsSpaces && byte < this.resultEnd && Utf8.byte(byte) == SPACE) byte++;
      if (byte < this.resultEnd) skipsSpaces = this.collapsesSpaces && Utf8.byte(this.resultEnd - 1) == SPACE;
      for (; byte < this.resultEnd; byte++) {
        if (Utf8.byte(byte) == SPACE) target.bytes.append(this.marker.data, this.marker.length);
        else target.bytes.push(load<u8>(byte));
      }
      target.attribute(source, at);
      at = next;
    }
  }

  /** Takes a user-defined piece, a rule's source or one character, and returns its end. */
  private read(start: i32, end: i32): i32 {
    const pieceEnd = this.userDefined.longest(ROOT, start, end);
    const ruleEnd = pieceEnd > start ? start : this.charsmap.match(start, end, true);
    if (ruleEnd > start) {
      this.resultStart = this.charsmap.replacementStart;
      this.resultEnd = this.charsmap.replacementEnd;
      return ruleEnd;
    }
    this.resultStart = start;
    this.resultEnd = max(pieceEnd, Utf8.next(start));
    return this.resultEnd;
  }

  private endsWithMarker(bytes: List<u8>, first: i32): bool {
    const length = this.marker.length;
    return bytes.length - first >= length && Bytes.equal(bytes.end - length, this.marker.data, length);
  }
}
