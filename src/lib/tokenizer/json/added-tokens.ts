import { AddedTokenFlag } from '../../../wasm/tokenizer/codes';
import type { TokenizerCore } from '../../../wasm/tokenizer/core';
import { normalizeText } from '../core';
import type { Field } from '../field';
import type { LoadedModel } from './loaded-model';

export interface AddedToken {
  id: number;
  content: string;
  /** What it matches and decodes to: a `normalized` token's content goes through the normalizer. */
  matched: string;
  special: boolean;
  normalized: boolean;
  /** Of `AddedTokenFlag`. */
  flags: number;
}

/** Call this once the normalizers are in the core. */
export function loadAddedTokens(
  core: TokenizerCore,
  field: Field,
  model: Pick<LoadedModel, 'tokenCount' | 'findAll'>,
  splitsSpecial: boolean,
): AddedToken[] {
  const byContent = new Map<string, AddedToken>();
  let nextId = model.tokenCount;
  const entries = field.optional?.list() ?? [];
  const contentOf = entries.map((entry) => entry.get('content').string());
  const modelIds = model.findAll(contentOf);
  for (const [at, entry] of entries.entries()) {
    const content = contentOf[at]!;
    entry.get('id').integer();
    if (content === '') continue;
    const flagIf = (key: string, flag: AddedTokenFlag) => (entry.get(key).boolean() ? flag : 0);
    const normalized = entry.get('normalized').boolean();
    byContent.set(content, {
      // The reference ignores the id in the file, and numbers new tokens on from the model's.
      id: byContent.get(content)?.id ?? modelIds[at] ?? nextId++,
      content,
      matched: normalized ? normalizeText(core, content) : content,
      special: entry.get('special').boolean() || (byContent.get(content)?.special ?? false),
      normalized,
      flags:
        flagIf('single_word', AddedTokenFlag.SingleWord) |
        flagIf('lstrip', AddedTokenFlag.StripLeft) |
        flagIf('rstrip', AddedTokenFlag.StripRight),
    });
  }

  const tokens = [...byContent.values()].sort((a, b) => a.id - b.id);
  const matchable = tokens.filter((token) => token.matched !== '' && !(splitsSpecial && token.special));
  for (const normalized of [false, true]) {
    const group = matchable.filter((token) => token.normalized === normalized);
    if (group.length === 0) continue;
    const contents = core.strings(group.map(({ matched }) => matched));
    const [ids, flags] = [core.ints(group.map(({ id }) => id)), core.ints(group.map((token) => token.flags))];
    core.wasm.setAddedTokens(core.wasm.newAddedTokens(contents, ids, flags), normalized);
  }
  return tokens;
}
