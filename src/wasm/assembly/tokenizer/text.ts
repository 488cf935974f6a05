import { List } from '../core/list';
import { MAX_CHAR_BYTES, Utf8 } from '../core/utf8';

/** UTF-8 on its way through the pipeline. When it is `tracked`, each byte knows the range of the input it came from. */
@final
export class Text {
  bytes: List<u8> = new List<u8>();
  tracked: bool = false;
  originStarts: List<i32> = new List<i32>();
  originEnds: List<i32> = new List<i32>();

  clear(tracked: bool): void {
    this.tracked = tracked;
    this.bytes.length = this.originStarts.length = this.originEnds.length = 0;
  }

  @inline originStart(address: i32): i32 {
    return this.originStarts.at(address - this.bytes.data);
  }

  @inline originEnd(address: i32): i32 {
    return this.originEnds.at(address - this.bytes.data);
  }

  /** Makes this an input: the text in the range is its own origin, a character at a time. */
  trackAsInput(start: i32, end: i32): void {
    this.originStarts.length = this.originEnds.length = 0;
    this.originStarts.reset(this.bytes.length);
    this.originEnds.reset(this.bytes.length);
    for (let char = start; char < end; char = Utf8.next(char)) {
      for (let at = char; at < Utf8.next(char); at++) {
        this.originStarts.put(at - this.bytes.data, char - start);
        this.originEnds.put(at - this.bytes.data, Utf8.next(char) - start);
      }
    }
  }

  @inline copy(source: Text, start: i32, end: i32): void {
    this.bytes.append(start, end - start);
    if (this.tracked) this.copyOrigins(source, start - source.bytes.data, end - start);
  }

  /** Adds new text, which takes the origin of the source's byte at `address`. */
  @inline insert(content: List<u8>, source: Text, address: i32): void {
    this.bytes.append(content.data, content.length);
    this.attribute(source, address);
  }

  pushChar(code: i32): void {
    this.bytes.reserve(MAX_CHAR_BYTES);
    this.bytes.length += Utf8.encode(this.bytes.end, code);
  }

  /** Gives the bytes that have no origin yet that of the source's byte at `address`. */
  @inline attribute(source: Text, address: i32): void {
    if (this.tracked) this.fillOrigins(this.bytes.length, source.originStart(address), source.originEnd(address));
  }

  fillOrigins(length: i32, originStart: i32, originEnd: i32): void {
    while (this.originStarts.length < length) {
      this.originStarts.push(originStart);
      this.originEnds.push(originEnd);
    }
  }

  private copyOrigins(source: Text, index: i32, count: i32): void {
    this.originStarts.append(source.originStarts.addressOf(index), count);
    this.originEnds.append(source.originEnds.addressOf(index), count);
  }
}

/** Parts of a text, none of them empty. */
@final
export class Pieces {
  text: Text = new Text();
  /** The start and end address of each. */
  spans: List<i32> = new List<i32>();

  only(text: Text, start: i32, end: i32): Pieces {
    this.text = text;
    this.spans.length = 0;
    this.spans.pushPair(start, end);
    return this;
  }

  /** Turns spans that count from the start of the text into addresses, once the text can no longer move. */
  settle(): Pieces {
    const spans = this.spans;
    const base = this.text.bytes.data;
    for (let index = 0; index < spans.length; index++) spans.put(index, base + spans.at(index));
    return this;
  }
}
