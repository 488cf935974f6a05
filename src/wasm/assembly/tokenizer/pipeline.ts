import { AddedTokens } from './added-tokens';
import { Sink, Step } from './step';
import { Pieces, Text } from './text';

function runSteps(steps: Step[], input: Pieces): Pieces {
  let pieces = input;
  for (let index = 0; index < steps.length; index++) pieces = unchecked(steps[index]).run(pieces);
  return pieces;
}

/** Everything before the model: added tokens, normalizers, the added tokens of normalized text, pre-tokenizers. */
@final
export class Pipeline {
  rawTokens: AddedTokens | null = null;
  normalizers: Step[] = [];
  normalizedTokens: AddedTokens | null = null;
  preTokenizers: Step[] = [];
  /** Whether a step needs origins even when nobody asks for offsets. */
  needsOrigins: bool = false;
  private segment: Pieces = new Pieces();

  run(text: Text, start: i32, end: i32, sink: Sink): void {
    this.cutAddedTokens(false, text, start, end, sink);
  }

  /** The result has one piece, or none if nothing is left. */
  normalize(text: Text, start: i32, end: i32): Pieces {
    return runSteps(this.normalizers, this.segment.only(text, start, end));
  }

  private cutAddedTokens(isNormalized: bool, text: Text, start: i32, end: i32, sink: Sink): void {
    const tokens = isNormalized ? this.normalizedTokens : this.rawTokens;
    let rest = start;
    if (tokens) {
      tokens.begin(start);
      while (tokens.next(start, end)) {
        if (rest < tokens.start) this.runSegment(isNormalized, text, rest, tokens.start, sink);
        sink.addedToken(tokens.id, text, tokens.start, tokens.end);
        rest = tokens.end;
      }
    }
    if (rest < end) this.runSegment(isNormalized, text, rest, end, sink);
  }

  private runSegment(isNormalized: bool, text: Text, start: i32, end: i32, sink: Sink): void {
    if (isNormalized) {
      sink.words(runSteps(this.preTokenizers, this.segment.only(text, start, end)));
      return;
    }
    const normalized = this.normalize(text, start, end);
    const spans = normalized.spans;
    if (spans.length > 0) this.cutAddedTokens(true, normalized.text, spans.at(0), spans.at(1), sink);
  }
}
