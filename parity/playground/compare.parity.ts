import { Field, Schema, Utf8 } from 'apache-arrow';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyze } from '../../src/lib/playground/analyze';
import { emptyComparison, mergeComparisons, usedCount } from '../../src/lib/playground/comparison';
import { compareBatch } from '../../src/lib/playground/measure';
import { buildBatch } from '../../src/lib/table/build';
import { openTokenizer } from '../../src/lib/tokenizer/open';
import { python } from '../../testing/python';
import { realTokenizer, realTokenizerFolder } from '../../testing/real-tokenizers';

const TOKENIZERS = [
  ['gpt2', null],
  ['bert-uncased', '[UNK]'],
  ['t5', '<unk>'],
] as const;
const piece = fc.oneof(
  fc.lorem({ maxCount: 3 }),
  fc.string({ unit: 'grapheme', maxLength: 3 }),
  fc.constantFrom(' ', '\n', '\x1c', '\x85', '\u00a0', '\u2003', '\u200b', '\u3000', '\ufeff', '東京', '🧪'),
);
const texts = fc.sample(
  fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join('')),
  { seed: 9, numRuns: 600 },
);
const openAll = () => Promise.all(TOKENIZERS.map(async ([name]) => openTokenizer(await realTokenizer(name))));

test('the comparison equals the figures of tokenizers, across partitions', async () => {
  const tokenizers = await openAll();
  const parts = [0, 300].map((rowStart) => {
    const part = emptyComparison();
    const batch = buildBatch(new Schema([new Field('text', new Utf8(), true)]), [
      texts.slice(rowStart, rowStart + 300),
    ]);
    compareBatch(part, tokenizers, { batch, rowStart }, { columns: ['text'] });
    return part;
  });
  const { byteCount, wordCount, tallies } = mergeComparisons(parts[0], parts[1]).groups.get('')!;
  const paths = await Promise.all(
    TOKENIZERS.map(async ([name, unknown]) => [`${await realTokenizerFolder(name)}/tokenizer.json`, unknown]),
  );
  expect(
    tallies.map((tally) => ({
      byteCount,
      wordCount,
      tokenCount: tally.tokenCount,
      unknownCount: tally.unknownCount,
      usedCount: usedCount(tally),
    })),
  ).toEqual(await python('playground/compare.py', { input: { texts, tokenizers: paths } }));
});

test('the coloured spans hold the whole text and every token, once each', async () => {
  for (const tokenizer of await openAll()) {
    for (const text of texts) {
      const { spans } = analyze(tokenizer, text, { addSpecialTokens: true, page: 0 });
      expect(spans.map((span) => span.text).join('')).toBe(text);
      expect(spans.flatMap(({ tokens }) => tokens.map(({ id }) => id))).toEqual(
        Array.from(tokenizer.encode(text, { addSpecialTokens: true }).ids),
      );
    }
  }
});
