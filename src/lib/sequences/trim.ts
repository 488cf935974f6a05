import { FLAG, NO_TEXT } from './flags';
import { specialCountOf, type Rules } from './rules';
import { raggedStart, type TokenScan } from './scan';

const UNUSABLE_REASONS = [FLAG.unreadable, FLAG.templateError, FLAG.nullCell];

/**
 * Works out which part of a document is used. A document's body is its own tokens and the appended EOS, if any.
 * `read` fills the fields in place, because it runs a million times for each step of a drag.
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
  /** The room for the body in one sequence. */
  readonly #capacity: number;
  readonly #mostKept: number;
  readonly #keepsEnd: boolean;
  readonly #needsTurns: boolean;

  constructor(scan: TokenScan, rules: Rules) {
    this.#scan = scan;
    this.#rules = rules;
    this.#capacity = rules.length - specialCountOf(rules);
    this.#keepsEnd = rules.strategy === 'truncate' && rules.truncationSide === 'left';
    // `trl` cuts the finished ids, so the closing special tokens are the first to go.
    const mostPacked = rules.strategy === 'bfd' ? rules.length - rules.prefixIds.length : 2 ** 30;
    this.#mostKept = rules.strategy === 'truncate' ? this.#capacity : mostPacked;
    this.#needsTurns = rules.loss !== 'all';
  }

  /** Returns the flag of the reason to skip the document, or 0. */
  read(document: number): number {
    const scan = this.#scan;
    const rules = this.#rules;
    const flags = scan.flags[document]!;
    if (flags & NO_TEXT) return UNUSABLE_REASONS.find((reason) => flags & reason)!;
    if (flags & FLAG.maskUnknown && this.#needsTurns && !this.#hasKnownLoss(document)) return FLAG.maskUnknown;

    const count = scan.counts[document]!;
    this.bodyCount = rules.appendEos && scan.eosPositions[document]! < 0 ? count + 1 : count;
    this.start = 0;
    this.end = this.bodyCount;
    if (rules.startId !== undefined) {
      const position = scan.startPositions[document]!;
      if (position < 0) return FLAG.noStartToken;
      if (position < count - 1) this.start = position + 1;
    }
    if (rules.endId !== undefined) {
      const position = this.#lastEndToken(document, this.start + this.#capacity);
      if (position < this.start) return FLAG.noEndToken;
      this.end = position + 1;
    }
    const keptCount = Math.min(this.end - this.start, this.#mostKept);
    this.keptStart = this.#keepsEnd ? this.end - keptCount : this.start;
    this.keptEnd = this.keptStart + keptCount;
    return 0;
  }

  /** A completion is known even where the turns inside it are not. */
  #hasKnownLoss(document: number): boolean {
    return this.#rules.loss === 'completion' && this.#scan.answers[2 * document + 1]! > 0;
  }

  /** The position of the last end token before `limit`, or -1. */
  #lastEndToken(document: number, limit: number): number {
    const { endPositions } = this.#scan;
    const first = raggedStart(endPositions, document);
    let low = first;
    let high = endPositions.ends[document]!;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (endPositions.values[middle]! < limit) low = middle + 1;
      else high = middle;
    }
    return low > first ? endPositions.values[low - 1]! : -1;
  }
}
