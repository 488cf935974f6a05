import { readAsset } from '../../../wasm/load';
import type { NormalizerSpec } from './model-proto';

/** SentencePiece's default normalizer. A model must carry the table itself: the name alone normalizes nothing. */
export async function nmtNfkcSpec(): Promise<NormalizerSpec> {
  return {
    name: 'nmt_nfkc',
    precompiled_charsmap: await readAsset(new URL('../generated/nmt-nfkc.bin', import.meta.url)),
    add_dummy_prefix: true,
    remove_extra_whitespaces: true,
    escape_whitespaces: true,
  };
}
