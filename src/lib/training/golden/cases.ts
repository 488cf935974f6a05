import { rowHash } from '../../random';
import type { TrainingSettings } from '../../recipe/training';

const SYLLABLES = 'the an re ing o s ter Con a e pro tion li ma ed un qu st é ü при вет 日本 の ータ 7 20'.split(' ');
const GAPS = [...Array<string>(24).fill(' '), ', ', '. ', '  ', "'s ", '\n', '\t', '-', ' (', ') '];
const ODDITIES = ['<s>', 'x</s>y', 'ﬁne', '１２', '😀', 'aaaaaaa', '3.14', 'Ω', '\u0000', '\u00a0', '##', '[C@@H]Br'];

/** Made-up words with a Zipf-like spread, in several scripts, and now and then something that trips trainers. */
export function goldenCorpus(): { texts: string[]; heldOut: string[] } {
  let draws = 0;
  const random = () => rowHash(1, draws++) / 2 ** 32;
  const pick = (items: string[], skew: number) => items[Math.floor(random() ** skew * items.length)]!;
  const some = (most: number, make: () => string) => Array.from({ length: 1 + Math.floor(random() * most) }, make).join('');
  const words = Array.from({ length: 1500 }, () => some(4, () => pick(SYLLABLES, 1.5)));
  const word = () => (random() < 0.01 ? pick(ODDITIES, 2) : pick(words, 3));
  const texts = Array.from({ length: 1500 }, () => some(24, () => word() + pick(GAPS, 1)));
  return { texts: texts.slice(0, 1000), heldOut: texts.slice(1000) };
}

const vocabSize = 400;

export const GOLDEN_CASES: Record<string, Partial<TrainingSettings>> = {
  'bytes, GPT-2': { vocabSize },
  'bytes, no split': { vocabSize, split: 'none' },
  'bytes, Llama 3, digits': { vocabSize, split: 'llama3', splitDigits: true },
  'bytes seen, prefix space': { vocabSize, initialAlphabet: 'seen', addPrefixSpace: true },
  'bytes, short tokens': { vocabSize, maxTokenLength: 4, normalizer: 'nfkc', lowercase: true },
  'characters, metaspace': { model: 'char-bpe', vocabSize },
  'characters, whitespace': { model: 'char-bpe', vocabSize, split: 'whitespace', minFrequency: 40 },
  'characters, regex': { model: 'char-bpe', vocabSize, split: 'regex', pattern: String.raw`\p{L}+|\d` },
  'characters, SMILES': { model: 'char-bpe', vocabSize, split: 'smiles' },
  'characters, byte fallback': { model: 'char-bpe', vocabSize, byteFallback: true, limitAlphabet: 30 },
  wordlevel: { model: 'wordlevel', vocabSize },
  wordpiece: { model: 'wordpiece', vocabSize },
  'sentencepiece word': { model: 'sentencepiece-word', vocabSize, maxSentenceLength: 150 },
  'sentencepiece word, identity': { model: 'sentencepiece-word', vocabSize, normalizer: 'none', characterCoverage: 0.99 },
  'sentencepiece bpe': { model: 'sentencepiece-bpe', vocabSize },
  'sentencepiece unigram': { model: 'sentencepiece-unigram', vocabSize },
};
