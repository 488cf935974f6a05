import { Pieces, Text } from './text';

/** A normalizer or a pre-tokenizer. Each owns its output, which lasts until it runs again. */
export abstract class Step {
  protected output: Pieces = new Pieces();

  abstract run(input: Pieces): Pieces;
}

/** A step that changes the text of each piece, and cuts none. */
export abstract class Rewriter extends Step {
  run(input: Pieces): Pieces {
    const target = this.output.text;
    const spans = this.output.spans;
    target.clear(input.text.tracked);
    spans.length = 0;
    for (let index = 0; index < input.spans.length; index += 2) {
      const start = target.bytes.length;
      this.rewrite(input.text, input.spans.at(index), input.spans.at(index + 1), target);
      if (target.bytes.length > start) spans.pushPair(start, target.bytes.length);
    }
    return this.output.settle();
  }

  /** Adds what the range becomes to `target`. */
  abstract rewrite(source: Text, start: i32, end: i32, target: Text): void;
}

/** Where the pipeline delivers its result, in the order of the text. */
export abstract class Sink {
  abstract words(words: Pieces): void;
  abstract addedToken(id: i32, text: Text, start: i32, end: i32): void;
}
