import { SplitBehavior } from '../../../wasm/tokenizer/codes';
import type { TokenizerCore } from '../../../wasm/tokenizer/core';
import type { Trie } from '../../../wasm/tokenizer/exports';
import { loadCharsmap } from '../charsmap';
import { Field } from '../field';
import type { NormalizerSpec } from './model-proto';

export const SPACE_MARKER = '▁';

export function newTrie(core: TokenizerCore, pieces: readonly string[], ids: readonly number[]): Trie {
  return core.wasm.newTrie(core.strings(pieces), core.ints(ids));
}

interface NormalizerOptions {
  userDefined?: Trie;
  whitespaceAsSuffix?: boolean;
  /** Names the spec in errors. */
  field?: Field;
}

export function addSentencePieceNormalizer(
  core: TokenizerCore,
  spec: NormalizerSpec,
  options: NormalizerOptions = {},
): void {
  const { userDefined = newTrie(core, [], []), whitespaceAsSuffix = false, field = new Field(spec) } = options;
  const step = core.wasm.newSentencePieceNormalizer(
    loadCharsmap(core, spec.precompiled_charsmap, field.get('precompiled_charsmap')),
    userDefined,
    core.bytes(spec.escape_whitespaces ? SPACE_MARKER : ' '),
    spec.add_dummy_prefix && !whitespaceAsSuffix,
    spec.add_dummy_prefix && whitespaceAsSuffix,
    spec.remove_extra_whitespaces,
  );
  core.wasm.addNormalizer(step);
}

/** Cuts before each space marker. */
export function addWordSplit(core: TokenizerCore): void {
  const marker = core.wasm.newLiteral(core.bytes(SPACE_MARKER));
  core.wasm.addPreTokenizer(core.wasm.newSplit(marker, SplitBehavior.MergedWithNext, false));
}
