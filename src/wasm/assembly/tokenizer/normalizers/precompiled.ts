import { List } from '../../core/list';
import { Utf8 } from '../../core/utf8';
import { Text } from '../text';
import { CountingRewriter } from './changes';
import { Charsmap } from './charsmap';
import { graphemeEnd } from './graphemes';

const MAX_WHOLE_GRAPHEME_BYTES = 5;

/**
 * A SentencePiece character map as `tokenizers` applies it, which is not how SentencePiece does: the shortest rule that
 * starts a short grapheme replaces all of it, and a longer grapheme goes a character at a time.
 */
@final
export class Precompiled extends CountingRewriter {
  /** The text before this address has been written. */
  private copied: i32 = 0;

  constructor(
    private charsmap: Charsmap,
    private graphemeProperties: List<u16>,
  ) {
    super();
  }

  transform(start: i32, end: i32, target: Text): void {
    this.copied = start;
    for (let at = start; at < end;) {
      // The last of a run of plain ASCII may begin a grapheme.
      if (load<i8>(at) >= 0) at = max(at, this.charsmap.stops.find(at, end) - 1);
      const clusterEnd = graphemeEnd(this.graphemeProperties, at, end);
      const isWhole = clusterEnd - at <= MAX_WHOLE_GRAPHEME_BYTES && this.replace(at, clusterEnd, target);
      if (!isWhole && Utf8.next(at) < clusterEnd) {
        for (; at < clusterEnd; at = Utf8.next(at)) this.replace(at, Utf8.next(at), target);
      }
      at = clusterEnd;
    }
    this.keep(this.copied, end, target);
  }

  private replace(start: i32, end: i32, target: Text): bool {
    const charsmap = this.charsmap;
    if (charsmap.match(start, end, false) == start) return false;
    this.keep(this.copied, start, target);
    this.keep(charsmap.replacementStart, charsmap.replacementEnd, target);
    this.copied = end;
    if (!target.tracked) return true;

    const changes = this.changes;
    const growth = Utf8.count(charsmap.replacementStart, charsmap.replacementEnd) - Utf8.count(start, end);
    for (let back = 1; back <= growth; back++) changes.put(changes.length - back, 1);
    // The reference loses count of what it removes at the very start, and its later offsets lag behind.
    if (growth < 0 && changes.length > 0) changes.put(changes.length - 1, changes.at(changes.length - 1) + growth);
    return true;
  }
}
