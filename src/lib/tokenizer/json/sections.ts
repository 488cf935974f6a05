// Finds the two large fields of a BPE file, which `assembly/tokenizer/sections.ts` reads.
import type { TokenizerCore } from '../../../wasm/tokenizer/core';
import { decodeUtf8, encodeUtf8, type TextBatch } from '../../bytes/text-batch';

/** A key is this close to its value's opening bracket, or it is declined. */
const MAX_GAP_BYTES = 32;

/** A value of the file, which lies in `[start, end)`, and the strings in it. */
interface Section {
  start: number;
  end: number;
  strings: TextBatch;
}

/** Where the first value from `from` on opens that has this key and this bracket. */
function valueStart(bytes: Uint8Array, from: number, key: string, bracket: string): number | undefined {
  const quoted = encodeUtf8(JSON.stringify(key));
  for (let at = from; (at = bytes.indexOf(quoted[1]!, at + 1)) > 0;) {
    if (!quoted.every((byte, index) => bytes[at - 1 + index] === byte)) continue;
    const keyEnd = at - 1 + quoted.length;
    const gap = /^\s*:\s*[[{]/.exec(decodeUtf8(bytes.subarray(keyEnd, keyEnd + MAX_GAP_BYTES)))?.[0];
    if (gap?.endsWith(bracket)) return bytes.indexOf(bracket.charCodeAt(0), keyEnd);
  }
  return undefined;
}

/**
 * The first `"vocab": {…}` of a file and the `"merges": […]` after it, which may not be the model's. They are views of
 * `scratch`, a core that is thrown away after this, since the model's would keep the file for ever.
 */
export function readSections(
  scratch: TokenizerCore,
  bytes: Uint8Array,
): { vocab: Section & { ids: Int32Array }; merges: Section } | undefined {
  const { wasm } = scratch;
  const vocabStart = valueStart(bytes, 0, 'vocab', '{');
  if (vocabStart === undefined) return undefined;
  const file = scratch.bytes(bytes);
  const [tokens, vocabEnd] = [wasm.readVocabSection(file, vocabStart), wasm.lastSectionEnd()];
  const mergesStart = tokens ? valueStart(bytes, vocabEnd, 'merges', '[') : undefined;
  const parts = mergesStart && wasm.readMergesSection(file, mergesStart);
  if (!tokens || !parts) return undefined;
  const ids = scratch.readInts(wasm.lastSectionIds());
  return {
    vocab: { start: vocabStart, end: vocabEnd, strings: scratch.readStringBytes(tokens), ids },
    merges: { start: mergesStart, end: wasm.lastSectionEnd(), strings: scratch.readStringBytes(parts) },
  };
}
