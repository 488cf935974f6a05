import { reservedTokens } from './options';
import { TokenList, wordStrings } from './tokens';
import type { Algorithm } from './types';

export const trainWordLevel: Algorithm = ({ trainer, options, report }) => {
  report({ phase: 'ranking', done: 0, total: 0 });
  trainer.sortWords();
  const words = trainer.firstWords(options.vocabSize);
  const common = wordStrings(words).filter((_, index) => words.counts[index]! >= options.minFrequency);
  // Where a word is also a special token, `tokenizers` gives it a second id and leaves the first as a hole. We do not.
  return { tokens: new TokenList([...reservedTokens(options), ...common]).tokens.slice(0, options.vocabSize) };
};
