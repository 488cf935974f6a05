// Where a count's time goes: waiting for memory. So a window of words passes through sieves, each a short loop whose
// reads overlap: the hot words, then the cache, then both again for the parts of long words, and only then the model.
import { List } from '../core/list';
import { NONE } from '../core/memory';
import { IdEncoder } from './encoder';
import { HotWords } from './hot-words';
import { Model } from './models/model';
import { WINDOW_BYTES } from './step';
import { WordKeys } from './word-keys';
import { MAX_SHORT_BYTES } from './word-slot';

/** Counts the ids of words without making them. Each count is `NONE` if one of the ids is watched. */
@final
export class WordCounter {
  hot: HotWords = new HotWords();
  private cold: List<i32> = new List<i32>();
  private coldKeys: WordKeys = new WordKeys();
  private longWords: List<i32> = new List<i32>();
  private ownParts: List<i32> = new List<i32>();
  private parts: List<i32> = new List<i32>();

  constructor(
    private encoder: IdEncoder,
    private model: Model,
  ) {}

  count(spans: List<i32>): i32 {
    const longWords = this.longWords.reset(0);
    const parts = this.parts.reset(0);
    let total = this.countWhole(spans, this.model.canCut);
    for (let index = 0; index < longWords.length && total != NONE; index += 2) {
      const end = longWords.at(index + 1);
      for (let start = longWords.at(index); start < end;) {
        start = this.model.cutWindow(start, end, this.ownParts);
        parts.append(this.ownParts.data, this.ownParts.length);
        const isLast = start == end && index + 2 == longWords.length;
        if (!isLast && parts.length < WINDOW_BYTES / 4) continue;
        const count = this.countWhole(parts, false);
        if (count == NONE) return NONE;
        total += count;
        parts.length = 0;
      }
    }
    return total;
  }

  /** With `leavesLong`, the long words are listed instead. */
  private countWhole(spans: List<i32>, leavesLong: bool): i32 {
    const cache = this.encoder.cache;
    const cold = this.cold;
    let total = this.hot.count(spans, cold);
    if (cold.length == 0) return total;
    cache.fetchSlots(this.coldKeys.read(cold));
    for (let index = 0; index < cold.length; index += 2) {
      const start = cold.at(index);
      const end = cold.at(index + 1);
      const isShort = end - start <= MAX_SHORT_BYTES;
      if (leavesLong && !isShort) {
        this.longWords.pushPair(start, end);
        continue;
      }
      const tag = cache.find(start, end);
      if (tag > 0 && isShort) this.hot.keep(cache.found);
      const count = tag == 0 ? this.encoder.countNew(start, end) : tag;
      if (count < 0) return NONE;
      total += count;
    }
    return total;
  }
}
