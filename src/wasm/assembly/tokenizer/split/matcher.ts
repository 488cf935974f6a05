import { ByteSet } from '../../core/byte-set';
import { List } from '../../core/list';
import { Bytes } from '../../core/memory';
import { Utf8 } from '../../core/utf8';

export abstract class Matcher {
  /** Adds the start and end address of each match in the range, which is all that the pattern can see. */
  abstract findAll(start: i32, end: i32, matches: List<i32>): void;
}

/** Finds a string that is not empty. */
@final
export class Literal extends Matcher {
  private firstByte: ByteSet = new ByteSet();

  constructor(private content: List<u8>) {
    super();
    this.firstByte.add(content.at(0));
  }

  findAll(start: i32, end: i32, matches: List<i32>): void {
    const length = this.content.length;
    let at = this.firstByte.find(start, end);
    while (at + length <= end) {
      const isMatch = Bytes.equal(at, this.content.data, length);
      if (isMatch) matches.pushPair(at, at + length);
      at = this.firstByte.find(at + (isMatch ? length : 1), end);
    }
  }
}

/** `FixedLength`: every so many characters are a match. */
@final
export class Chunks extends Matcher {
  constructor(private charCount: i32) {
    super();
  }

  findAll(start: i32, end: i32, matches: List<i32>): void {
    for (let at = start; at < end;) {
      const chunkStart = at;
      for (let count = 0; count < this.charCount && at < end; count++) at = Utf8.next(at);
      matches.pushPair(chunkStart, at);
    }
  }
}
