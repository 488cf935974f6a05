import type { CharRanges } from '../char-ranges';

export type RegexNode =
  | { kind: 'chars'; chars: CharRanges }
  | { kind: 'sequence'; items: RegexNode[] }
  | { kind: 'choice'; options: RegexNode[] }
  | { kind: 'repeat'; body: RegexNode; min: number; max: number; lazy: boolean }
  | { kind: 'atomic'; body: RegexNode }
  | { kind: 'look'; body: RegexNode; behind: boolean; negated: boolean };

/** How reading a pattern gives up. */
export interface RegexFaults {
  invalid(what: string): never;
  notCovered(what: string): never;
}

/** A position in a pattern. */
export class Cursor {
  #at = 0;
  readonly #source: string;
  readonly faults: RegexFaults;

  constructor(source: string, faults: RegexFaults) {
    this.#source = source;
    this.faults = faults;
  }

  get isDone(): boolean {
    return this.#at === this.#source.length;
  }

  sees(text: string): boolean {
    return this.#source.startsWith(text, this.#at);
  }

  take(text: string): boolean {
    const isThere = this.sees(text);
    if (isThere) this.#at += text.length;
    return isThere;
  }

  /** `pattern` must be sticky. */
  match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.#source);
    this.#at += match?.[0].length ?? 0;
    return match;
  }

  char(): string {
    return this.match(/./suy)?.[0] ?? this.faults.invalid('it ends too early');
  }
}
