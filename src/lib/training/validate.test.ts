import { expect, test } from 'vitest';
import { MODELS } from './models';
import { resolveTraining, specialTokens, TRAINING_PRESETS } from './options';
import { validateTraining } from './validate';

test('every preset is valid with every model', () => {
  for (const preset of Object.keys(TRAINING_PRESETS)) {
    for (const model of [undefined, ...Object.keys(MODELS)]) {
      expect(validateTraining(resolveTraining({ preset, model }))).toEqual({});
    }
  }
});

test('the presets have their stated settings', () => {
  const byteBpe = {
    model: 'byte-bpe',
    split: 'gpt2',
    minFrequency: 2,
    initialAlphabet: 'all-bytes',
    addPrefixSpace: false,
  };
  expect(resolveTraining({})).toMatchObject(byteBpe);
  expect(specialTokens(resolveTraining({}))).toEqual(['<unk>', '<s>', '</s>', '<pad>']);
  expect(resolveTraining({ preset: 'reaction-smiles' })).toMatchObject({ ...byteBpe, vocabSize: 1000 });
  const words = resolveTraining({ preset: 'wikipedia-words' });
  expect(words).toMatchObject({ vocabSize: 900_000, inputSentenceSize: 9_000_000, maxSentenceLength: 4192 });
  expect(specialTokens(words)).toEqual(['<unk>', '<s>', '</s>']);
});

test('an option left over from another model has no effect', () => {
  const leftOver = { split: 'none', byteFallback: true, limitAlphabet: 5, endOfWordSuffix: '</w>' };
  expect(resolveTraining({ model: 'sentencepiece-word', ...leftOver })).toEqual(
    resolveTraining({ model: 'sentencepiece-word' }),
  );
});

test.each([
  [{ vocabSize: 259 }, 'vocabSize', 'at least 260'],
  [{ vocabSize: 300.5 }, 'vocabSize', 'whole number'],
  [{ vocabSize: NaN }, 'vocabSize', 'whole number'],
  [{ vocabSize: 1e9 }, 'vocabSize', '4,000,000'],
  [{ minFrequency: -1 }, 'minFrequency', 'from 0'],
  [{ split: 'metaspace' }, 'split', 'cannot use metaspace'],
  [{ split: 'regex' }, 'pattern', 'regular expression'],
  [{ split: 'llama3', addPrefixSpace: true }, 'addPrefixSpace', 'before every word'],
  [{ initialAlphabet: 'seen', unkToken: '' }, 'unkToken', 'needs an unknown token'],
  [{ bosToken: '', addBosToken: true }, 'addBosToken', 'no BOS token'],
  [{ padToken: '\ud800' }, 'padToken', 'surrogate'],
  [{ model: 'wordpiece', continuingSubwordPrefix: '' }, 'continuingSubwordPrefix', 'needs a prefix'],
  [{ model: 'sentencepiece-bpe', byteFallback: true, vocabSize: 200 }, 'vocabSize', 'at least 260'],
  [{ model: 'sentencepiece-bpe', characterCoverage: 0.5 }, 'characterCoverage', '0.98 to 1'],
  [{ model: 'sentencepiece-word', padToken: '</s>' }, 'padToken', 'one role'],
])('%j gets a message beside one field', (settings, key, message) => {
  expect(validateTraining(resolveTraining(settings))).toEqual({ [key]: expect.stringContaining(message) });
});
