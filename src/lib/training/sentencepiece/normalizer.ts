import type { TrainingOptions } from '../../recipe/training';
import type { NormalizerSpec } from '../../tokenizer/sentencepiece/model-proto';
import { nmtNfkcSpec } from '../../tokenizer/sentencepiece/nmt-nfkc';

export async function normalizerSpecOf({ normalizer }: TrainingOptions): Promise<NormalizerSpec> {
  if (normalizer === 'nmt_nfkc') return nmtNfkcSpec();
  return {
    name: 'identity',
    precompiled_charsmap: new Uint8Array(),
    add_dummy_prefix: true,
    remove_extra_whitespaces: true,
    escape_whitespaces: true,
  };
}
