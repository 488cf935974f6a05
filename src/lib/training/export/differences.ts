import type { TrainingOptions } from '../../recipe/training';
import { isSentencePiece } from '../models';

/** Where `tokenizer.json` cannot say what `tokenizer.model` does. The page runs `tokenizer.model`. */
export function formatDifferences(options: TrainingOptions): string[] {
  if (!isSentencePiece(options)) return [];
  const differences = [
    options.model === 'sentencepiece-word' &&
      'A run of unknown words is one unknown token in tokenizer.model, and one for each word in tokenizer.json.',
    'Text that spells a special token becomes that token in tokenizer.json, and stays text in tokenizer.model.',
    options.normalizer === 'nmt_nfkc' &&
      'tokenizer.json applies nmt_nfkc to one grapheme at a time, so a few runs of combining marks normalize differently.',
  ];
  return differences.filter((difference) => difference !== false);
}
