import { formatCount } from '../format';
import type { Merges, TrainedModel } from './types';
import { optionError } from './validate';

/** Training at this size would have stopped with the merge that makes the last id. */
export function mergeCountAt({ result, baseSize }: Merges, vocabSize: number): number {
  return vocabSize === baseSize ? 0 : result.indexOf(vocabSize - 1, vocabSize - 1 - baseSize) + 1;
}

/** The model that training at a smaller size gives: no merge depends on those after it. */
export function cutBpe(model: TrainedModel, vocabSize: number): TrainedModel {
  const { merges, tokens, options } = model;
  if (!merges) throw optionError(options, 'vocabSize', 'Only BPE in the style of tokenizers can be cut. Train again.');
  if (!Number.isInteger(vocabSize) || vocabSize < merges.baseSize || vocabSize > tokens.length) {
    const range = `${formatCount(merges.baseSize)} to ${formatCount(tokens.length)}`;
    throw optionError(options, 'vocabSize', `This tokenizer can be cut to any size from ${range}.`);
  }
  const mergeCount = mergeCountAt(merges, vocabSize);
  return {
    ...model,
    options: { ...options, vocabSize },
    tokens: tokens.slice(0, vocabSize),
    merges: {
      left: merges.left.slice(0, mergeCount),
      right: merges.right.slice(0, mergeCount),
      result: merges.result.slice(0, mergeCount),
      baseSize: merges.baseSize,
      tokenTotals: merges.tokenTotals.slice(0, mergeCount + 1),
    },
  };
}
