import { AddedTokenFlag } from '../../../wasm/tokenizer/codes';
import type { TokenizerCore } from '../../../wasm/tokenizer/core';
import { normalizeText } from '../core';
import type { Field } from '../field';
import type { LoadedModel } from './loaded-model';

/** The bit of each flag in a file. The core reads the first three. */
export const FLAG_BITS = {
  single_word: AddedTokenFlag.SingleWord,
  lstrip: AddedTokenFlag.StripLeft,
  rstrip: AddedTokenFlag.StripRight,
  normalized: 8,
  special: 16,
};
const FLAGS = Object.entries(FLAG_BITS);

/** Checked, and in the order of their ids. Some tokenizers have thousands, which as columns are quick to read back. */
export interface AddedTokens {
  ids: number[];
  contents: string[];
  /** Of `FLAG_BITS`. */
  flags: number[];
}

export function readAddedTokens(field: Field, model: Pick<LoadedModel, 'tokenCount' | 'findAll'>): AddedTokens {
  const byContent = new Map<string, { id: number; content: string; flags: number }>();
  let nextId = model.tokenCount;
  const entries = field.optional?.list() ?? [];
  const contentOf = entries.map((entry) => entry.get('content').string());
  const modelIds = model.findAll(contentOf);
  for (const [at, entry] of entries.entries()) {
    const content = contentOf[at]!;
    entry.get('id').integer();
    if (content === '') continue;
    const earlier = byContent.get(content);
    let flags = (earlier?.flags ?? 0) & FLAG_BITS.special;
    for (const [key, bit] of FLAGS) if (entry.get(key).boolean()) flags |= bit;
    // The reference ignores the id in the file, and numbers new tokens on from the model's.
    byContent.set(content, { id: earlier?.id ?? modelIds[at] ?? nextId++, content, flags });
  }
  const tokens = [...byContent.values()].sort((a, b) => a.id - b.id);
  return {
    ids: tokens.map(({ id }) => id),
    contents: tokens.map(({ content }) => content),
    flags: tokens.map(({ flags }) => flags),
  };
}

/** As the `added_tokens` of a `tokenizer.json`. */
export const addedTokenEntries = ({ ids, contents, flags }: AddedTokens): object[] =>
  ids.map((id, at) => ({
    id,
    content: contents[at],
    ...Object.fromEntries(FLAGS.map(([key, bit]) => [key, (flags[at]! & bit) !== 0])),
  }));

/**
 * Call this once the normalizers are in the core. Gives what each token matches and decodes to: a `normalized` token's
 * content goes through them.
 */
export function addAddedTokens(core: TokenizerCore, tokens: AddedTokens, splitsSpecial: boolean): string[] {
  const { ids, contents, flags } = tokens;
  const has = (at: number, bit: number) => (flags[at]! & bit) !== 0;
  const matched = contents.map((content, at) =>
    has(at, FLAG_BITS.normalized) ? normalizeText(core, content) : content,
  );
  const [plain, normalized]: [number[], number[]] = [[], []];
  matched.forEach((text, at) => {
    if (text === '' || (splitsSpecial && has(at, FLAG_BITS.special))) return;
    (has(at, FLAG_BITS.normalized) ? normalized : plain).push(at);
  });
  for (const group of [plain, normalized]) {
    if (group.length === 0) continue;
    const of = <Value>(column: Value[]) => group.map((at) => column[at]!);
    const finder = core.wasm.newAddedTokens(core.strings(of(matched)), core.ints(of(ids)), core.ints(of(flags)));
    core.wasm.setAddedTokens(finder, group === normalized);
  }
  return matched;
}
