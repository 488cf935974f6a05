// Where the time goes: nine words in ten have been seen before, and cost one probe of the word cache and one vector
// store. The rest, which the model has to work out, take about as long in all.
import { List } from '../core/list';
import { Model, tokens } from './models/model';
import { Sink } from './step';
import { Pieces, Text } from './text';
import { MAX_CACHED_BYTES, MAX_SHORT_BYTES, WordCache } from './word-cache';

/** Turns words into ids, through the cache. */
@final
export class IdEncoder extends Sink {
  private cache: WordCache = new WordCache();
  private parts: List<i32> = new List<i32>();

  constructor(private model: Model) {
    super();
  }

  words(words: Pieces): void {
    this.encodeSpans(words.spans, this.model.canCut);
  }

  addedToken(id: i32, _text: Text, _start: i32, _end: i32): void {
    tokens.ids.push(id);
  }

  private encodeSpans(spans: List<i32>, mayCut: bool): void {
    const cache = this.cache;
    const ids = tokens.ids;
    for (let index = 0; (index = cache.copyCommon(spans, index, ids)) < spans.length; index += 2) {
      const start = spans.at(index);
      const end = spans.at(index + 1);
      if (mayCut && end - start > MAX_SHORT_BYTES) {
        this.model.cut(start, end, this.parts);
        this.encodeSpans(this.parts, false);
      } else if (end - start > MAX_CACHED_BYTES) {
        this.model.encode(start, end);
      } else if (!cache.copy(start, end, ids)) {
        const first = ids.length;
        this.model.encode(start, end);
        cache.remember(start, end, ids.addressOf(first), ids.length - first);
      }
    }
  }
}

/** Turns words into ids with their offsets. The cache knows no offsets, so every word goes to the model. */
@final
export class OffsetEncoder extends Sink {
  constructor(private model: Model) {
    super();
  }

  words(words: Pieces): void {
    const spans = tokens.spans;
    for (let index = 0; index < words.spans.length; index += 2) {
      const first = spans.length;
      const last = words.spans.at(index + 1) - 1;
      this.model.encode(words.spans.at(index), last + 1);
      // The bytes of an affix that falls back to byte tokens lie past the word's end.
      for (let at = first; at < spans.length; at += 2) {
        spans.put(at, words.text.originStart(min(spans.at(at), last)));
        spans.put(at + 1, words.text.originEnd(min(spans.at(at + 1) - 1, last)));
      }
    }
  }

  addedToken(id: i32, text: Text, start: i32, end: i32): void {
    tokens.push(id, text.originStart(start), text.originEnd(end - 1));
  }
}
