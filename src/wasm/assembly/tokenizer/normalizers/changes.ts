import { List } from '../../core/list';
import { Utf8 } from '../../core/utf8';
import { Rewriter } from '../step';
import { Text } from '../text';

/**
 * A normalizer whose offsets `tokenizers` works out by counting. Each character of the result has a change: 1 if it is
 * new, 0 if it takes the place of the next source character, and -n if it also swallows n more. That is not always
 * where a character truly came from, but equal offsets need the same sums.
 */
export abstract class CountingRewriter extends Rewriter {
  /** Only kept while the target is tracked. */
  protected changes: List<i32> = new List<i32>();

  /** Adds the result's bytes to `target`, and its characters' changes to `changes`. */
  abstract transform(start: i32, end: i32, target: Text): void;

  rewrite(source: Text, start: i32, end: i32, target: Text): void {
    let written = target.bytes.length;
    this.changes.length = 0;
    this.transform(start, end, target);
    if (!target.tracked) return;

    let at = start;
    for (let index = 0; index < this.changes.length; index++) {
      const change = this.changes.at(index);
      written = Utf8.next(target.bytes.addressOf(written)) - target.bytes.data;
      if (change > 0 && at == start) {
        target.fillOrigins(written, source.originStart(start), source.originStart(start));
        continue;
      }
      const origin = min(change > 0 ? at - 1 : at, end - 1);
      target.fillOrigins(written, source.originStart(origin), source.originEnd(origin));
      for (let taken = change; taken <= 0 && at < end; taken++) at = Utf8.next(at);
    }
  }

  @inline protected keep(start: i32, end: i32, target: Text): void {
    target.bytes.append(start, end - start);
    if (target.tracked) for (let count = Utf8.count(start, end); count > 0; count--) this.changes.push(0);
  }
}
