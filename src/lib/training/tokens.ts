import type { UnitUse } from '../../wasm/training/trainer';
import type { WordList } from '../../wasm/training/word-list';
import { formatCount } from '../format';
import type { TrainingOptions } from '../recipe/training';
import { decodeUtf8 } from '../text/text-batch';
import { optionError } from './validate';

/** A growing vocabulary, in which a token that is added again keeps its first id. */
export class TokenList {
  readonly tokens: string[] = [];
  readonly #ids = new Map<string, number>();

  constructor(tokens: readonly string[]) {
    for (const token of tokens) this.add(token);
  }

  add(token: string): number {
    const known = this.#ids.get(token);
    if (known !== undefined) return known;
    this.#ids.set(token, this.tokens.length);
    return this.tokens.push(token) - 1;
  }

  has(token: string): boolean {
    return this.#ids.has(token);
  }
}

export function wordStrings({ bytes, offsets, counts }: WordList): string[] {
  return Array.from(counts, (_, index) => decodeUtf8(bytes.subarray(offsets[index], offsets[index + 1])));
}

/** Each unit with its count in all places together: the commonest first, and on a tie the smallest. */
export function rankUnits(uses: readonly UnitUse[]): [unit: number, count: number][] {
  const totals = new Map<number, number>();
  for (const { unit, count } of uses) totals.set(unit, (totals.get(unit) ?? 0) + count);
  return [...totals].sort(([unitA, countA], [unitB, countB]) => countB - countA || unitA - unitB);
}

/** `remedy` is the other way out, which depends on the model. */
export function assertRoomForAlphabet(options: TrainingOptions, neededSize: number, remedy = ''): void {
  if (neededSize <= options.vocabSize) return;
  const reason = `The special tokens and the alphabet of this corpus need ${formatCount(neededSize)} tokens. Raise the size${remedy}.`;
  throw optionError(options, 'vocabSize', reason);
}
