import { Output } from '../../wasm/tokenizer/codes';
import type { TokenizerCore } from '../../wasm/tokenizer/core';
import type { TextBatch } from '../text/text-batch';
import { loadTexts } from './core';
import type { Encoding, IdBatch, TokenizerInfo } from './types';

export function encodeBatch(core: TokenizerCore, texts: TextBatch): IdBatch {
  loadTexts(core, texts);
  core.wasm.encode(false);
  return { ids: core.numbers(Output.Ids), starts: core.numbers(Output.Starts) };
}

/** Encodes the text that was loaded last. The results are copies. */
export function encodeLoaded(core: TokenizerCore): Encoding & { offsets: Uint32Array } {
  core.wasm.encode(true);
  return { ids: core.numbers(Output.Ids).slice(), offsets: core.numbers(Output.Offsets).slice() };
}

export function withSpecialTokens(text: Encoding, { prefixIds, suffixIds }: TokenizerInfo): Encoding {
  const ids = new Uint32Array(prefixIds.length + text.ids.length + suffixIds.length);
  ids.set(prefixIds);
  ids.set(text.ids, prefixIds.length);
  ids.set(suffixIds, ids.length - suffixIds.length);
  if (!text.offsets) return { ids, offsets: null };
  const offsets = new Uint32Array(2 * ids.length);
  offsets.set(text.offsets, 2 * prefixIds.length);
  return { ids, offsets };
}
