import { Gapped } from './gaps';
import { checkSize } from './operators';
import { spelled } from './print';
import type { Dict, Item } from './values';

/** The loop turns and macro calls of one rendering: thousands of times what a long conversation takes. */
const MAX_TEMPLATE_STEPS = 1_000_000;
/** For steps that are each slow. The clock is read only now and then, since that is slow too. */
const MAX_TEMPLATE_SECONDS = 5;

export class EndlessTemplateError extends Error {}

/** What one turn of a loop wrote while it was at a message, in UTF-16 units. Inner loops come before the outer. */
export interface Piece {
  message: Dict;
  start: number;
  end: number;
}

const isMessage = (item: Item): item is Dict => item instanceof Map && item.has('role');

/** The text of one rendering so far, and where its parts came from. */
export class Output {
  text = '';
  readonly generated: number[] = [];
  pieces: Piece[];
  /** Of the statement that is running. */
  line = 1;
  /** The first message that this turn of the innermost loop has named. */
  #message: Dict | undefined;
  /** The length of the template's own text, while a macro or a block writes another. */
  #heldLength: number | undefined;
  /** The last such text that had pieces. They count if it is written as it is. */
  #captured: { text: string; pieces: Piece[] } | undefined;
  /** The last text with gaps that was written. */
  #gapped: Gapped | undefined;
  #steps = 0;
  readonly #startMs = performance.now();

  constructor(pieces: Piece[]) {
    this.pieces = pieces;
  }

  step(): void {
    if (this.#steps % 64 === 63 && performance.now() - this.#startMs > MAX_TEMPLATE_SECONDS * 1000) {
      throw new EndlessTemplateError(`it has not ended after ${MAX_TEMPLATE_SECONDS} seconds`);
    }
    if (++this.#steps > MAX_TEMPLATE_STEPS)
      throw new EndlessTemplateError(`it has not ended after ${MAX_TEMPLATE_STEPS} steps`);
  }

  write(item: Item): void {
    if (item instanceof Gapped) this.#gapped = item;
    const text = spelled(item);
    const shift = this.text.length;
    checkSize(shift + text.length);
    this.text += text;
    if (this.#captured?.text !== text) return;
    for (const { message, start, end } of this.#captured.pieces)
      this.pieces.push({ message, start: start + shift, end: end + shift });
    this.#captured = undefined;
  }

  /** A variable has been given this item. */
  name(item: Item): void {
    if (this.#message === undefined && isMessage(item)) this.#message = item;
  }

  /** Runs one turn of a loop. */
  turn<Input, Result>(item: Item, run: (input: Input) => Result, input: Input): Result {
    const start = this.text.length;
    const outer = this.#message;
    this.#message = isMessage(item) ? item : undefined;
    const result = run(input);
    const end = this.text.length;
    if (this.#message && end > start) this.pieces.push({ message: this.#message, start, end });
    this.#message = outer;
    return result;
  }

  /** Returns what `run` writes, and leaves the text as it was. */
  capture<Input>(run: (input: Input) => unknown, input: Input): string | Gapped {
    const { text, pieces } = this;
    const heldLength = this.#heldLength;
    this.#heldLength ??= text.length;
    this.text = '';
    this.pieces = [];
    run(input);
    const captured = this.text;
    if (this.pieces.length > 0) this.#captured = { text: captured, pieces: this.pieces };
    this.text = text;
    this.pieces = pieces;
    this.#heldLength = heldLength;
    return this.#gapped?.respelled(captured) ?? captured;
  }

  /** As in `transformers`, a generation block is taken to start where the template's own text now ends. */
  markGenerated(text: string | Gapped): void {
    const start = this.#heldLength ?? this.text.length;
    this.generated.push(start, start + text.length);
  }
}
