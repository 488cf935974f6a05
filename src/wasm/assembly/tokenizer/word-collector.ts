import { List } from '../core/list';
import { Sink } from './step';
import { Pieces, Text } from './text';

/** Keeps the words as the model would get them: for trainers, and for showing the stages. */
@final
export class WordCollector extends Sink {
  private copies: List<u8> = new List<u8>();
  /** What `spans` counts into: the input itself, if the pipeline left it as it was. */
  bytes: List<u8> = new List<u8>();
  spans: List<i32> = new List<i32>();
  addedWords: List<i32> = new List<i32>();
  private uncopied: Text | null = null;

  /** Words of `uncopied` stay where they are. Pass it only if no added token can mix them with rewritten words. */
  begin(uncopied: Text | null): void {
    this.uncopied = uncopied;
    this.bytes = this.copies;
    this.copies.length = this.spans.length = this.addedWords.length = 0;
  }

  words(words: Pieces): void {
    const source = words.spans;
    const count = source.length;
    if (count == 0) return;
    let shift = -words.text.bytes.data;
    if (words.text === this.uncopied) {
      this.bytes = words.text.bytes;
    } else {
      shift = this.copies.length - source.at(0);
      this.copies.append(source.at(0), source.at(count - 1) - source.at(0));
    }
    const spans = this.spans;
    spans.reserve(count);
    for (let index = 0; index < count; index += 4) {
      v128.store(
        spans.addressOf(spans.length + index),
        i32x4.add(v128.load(source.addressOf(index)), i32x4.splat(shift)),
      );
    }
    spans.length += count;
  }

  addedToken(_id: i32, _text: Text, start: i32, end: i32): void {
    this.addedWords.push(this.spans.length / 2);
    this.spans.pushPair(this.copies.length, this.copies.length + end - start);
    this.copies.append(start, end - start);
  }
}
