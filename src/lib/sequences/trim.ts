import { FLAG, NO_TEXT } from './flags';
import { specialCountOf, type Rules } from './rules';
import { raggedStart, type TokenScan } from './scan';

const UNUSABLE_REASONS = [FLAG.unreadable, FLAG.templateError, FLAG.nullCell];
/** More than any document has, and still a small integer, which keeps the arithmetic off floats. */
export const NO_LIMIT = 2 ** 30 - 1;

/** `Math.min` of two small integers, without a branch that the rows' lengths would make unpredictable. */
export const lesser = (a: number, b: number): number => b + ((a - b) & ((a - b) >> 31));

/**
 * Works out which part of a document is used. A document's body is its own tokens and the appended EOS, if any.
 * `read` fills the fields in place, and keeps its rare cases apart, because it runs a million times for each step of a drag.
 */
export class Trimmer {
  bodyCount = 0;
  /** What the start and end tokens leave of the body. */
  start = 0;
  end = 0;
  /** The part of that which reaches a sequence. */
  keptStart = 0;
  keptEnd = 0;

  readonly #scan: TokenScan;
  readonly #rules: Rules;
  readonly #appendsEos: boolean;
  readonly #hasMarks: boolean;
  readonly #keepsEnd: boolean;
  /** The room for the body in one sequence. */
  readonly #capacity: number;
  readonly #mostKept: number;

  constructor(scan: TokenScan, rules: Rules) {
    this.#scan = scan;
    this.#rules = rules;
    this.#appendsEos = rules.appendEos;
    this.#hasMarks = rules.startId !== undefined || rules.endId !== undefined;
    this.#keepsEnd = rules.strategy === 'truncate' && rules.truncationSide === 'left';
    this.#capacity = rules.length - specialCountOf(rules);
    // `trl` cuts the finished ids, so the closing special tokens are the first to go.
    const mostPacked = rules.strategy === 'bfd' ? rules.length - rules.prefixIds.length : NO_LIMIT;
    this.#mostKept = rules.strategy === 'truncate' ? this.#capacity : mostPacked;
  }

  /** Returns the flag of the reason to skip the document, or 0. */
  read(document: number): number {
    const scan = this.#scan;
    const count = scan.counts[document]!;
    this.start = 0;
    this.end = this.bodyCount = this.#appendsEos && scan.eosPositions[document]! < 0 ? count + 1 : count;
    if (this.#hasMarks || scan.flags[document]! & (NO_TEXT | FLAG.maskUnknown)) {
      const reason = this.#unusableReason(document) || this.#trimToMarks(document);
      if (reason !== 0) return reason;
    }
    const keptCount = lesser(this.end - this.start, this.#mostKept);
    this.keptStart = this.#keepsEnd ? this.end - keptCount : this.start;
    this.keptEnd = this.keptStart + keptCount;
    return 0;
  }

  #unusableReason(document: number): number {
    const { loss } = this.#rules;
    const flags = this.#scan.flags[document]!;
    if (flags & NO_TEXT) return UNUSABLE_REASONS.find((reason) => flags & reason)!;
    // A completion is known even where the turns inside it are not.
    const lossKnown = loss === 'all' || (loss === 'completion' && this.#scan.answers[2 * document + 1]! > 0);
    return lossKnown ? 0 : flags & FLAG.maskUnknown;
  }

  #trimToMarks(document: number): number {
    if (this.#rules.startId !== undefined) {
      const position = this.#scan.startPositions[document]!;
      if (position < 0) return FLAG.noStartToken;
      if (position < this.#scan.counts[document]! - 1) this.start = position + 1;
    }
    if (this.#rules.endId !== undefined) {
      const position = this.#lastEndToken(document, this.start + this.#capacity);
      if (position < this.start) return FLAG.noEndToken;
      this.end = position + 1;
    }
    return 0;
  }

  /** The position of the last end token before `limit`, or -1. */
  #lastEndToken(document: number, limit: number): number {
    const { endPositions } = this.#scan;
    const first = raggedStart(endPositions, document);
    let past = first;
    while (past < endPositions.ends[document]! && endPositions.values[past]! < limit) past++;
    return past > first ? endPositions.values[past - 1]! : -1;
  }
}
