import type { TokenizerCore } from '../../wasm/tokenizer/core';
import type { Charsmap } from '../../wasm/tokenizer/exports';
import type { Field } from './field';

const UNIT_BYTES = 4;

function isText(bytes: Uint8Array): boolean {
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

/** A `precompiled_charsmap` is the byte length of a trie, the trie, and NUL-ended replacements. It may be empty. */
export function loadCharsmap(core: TokenizerCore, bytes: Uint8Array, field: Field): Charsmap {
  if (bytes.length === 0) return core.wasm.newCharsmap(core.ints([]), core.bytes(''));
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const trieBytes = bytes.length > UNIT_BYTES ? view.getUint32(0, true) : Infinity;
  const replacements = bytes.subarray(UNIT_BYTES + trieBytes);
  if (trieBytes % UNIT_BYTES !== 0 || replacements.at(-1) !== 0 || !isText(replacements)) {
    field.fail('The table of normalization rules is cut short or damaged.');
  }
  const units = new Int32Array(Uint8Array.from(bytes.subarray(UNIT_BYTES, UNIT_BYTES + trieBytes)).buffer);
  return core.wasm.newCharsmap(core.ints(units), core.bytes(replacements));
}
