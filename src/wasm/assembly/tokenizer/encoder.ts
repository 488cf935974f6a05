// Where the time goes: nine words in ten have been seen before, and cost one probe of the word cache and one vector
// store. The rest, which the model has to work out, take about as long in all.
import { List } from '../core/list';
import { Model, tokens } from './models/model';
import { Sink } from './step';
import { Pieces, Text } from './text';
import { INLINE_IDS, MAX_CACHED_BYTES, MAX_SHORT_BYTES, WordCache } from './word-cache';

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
    const spanCount = spans.length;
    for (let index = 0; index < spanCount; index += 2) {
      const start = spans.at(index);
      const end = spans.at(index + 1);
      if (end - start > MAX_SHORT_BYTES) {
        this.encodeLong(start, end, mayCut);
        continue;
      }
      const key = WordCache.shortKey(start, end - start);
      const entry = cache.find(key);
      if (!entry) {
        this.encodeNew(key, start, end);
      } else if (entry.count <= INLINE_IDS) {
        ids.reserve(INLINE_IDS);
        v128.store(ids.end, entry.inlineIds);
        ids.length += entry.count;
      } else {
        ids.append(entry.first, entry.count);
      }
    }
  }

  private encodeLong(start: i32, end: i32, mayCut: bool): void {
    if (mayCut) {
      this.model.cut(start, end, this.parts);
      this.encodeSpans(this.parts, false);
      return;
    }
    if (end - start > MAX_CACHED_BYTES) {
      this.model.encode(start, end);
      return;
    }
    const key = WordCache.longKey(start, end);
    const entry = this.cache.find(key);
    if (!entry) this.encodeNew(key, start, end);
    else if (entry.spells(start, end)) tokens.ids.append(entry.first, entry.count);
    else this.model.encode(start, end);
  }

  private encodeNew(key: v128, start: i32, end: i32): void {
    const ids = tokens.ids;
    const first = ids.length;
    this.model.encode(start, end);
    this.cache.remember(key, start, end, ids.addressOf(first), ids.length - first);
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
