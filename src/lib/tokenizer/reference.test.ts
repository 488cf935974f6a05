// The digests are of the references' ids, offsets, decoded and normalized text. `parity/tokenizer/components.parity.ts`
// runs the same cases live, and shows the text that differs.
import { expect, test } from 'vitest';
import { JSON_CASES } from '../../../testing/tokenizer/json-cases';
import { jsonSource, sourceOf } from '../../../testing/tokenizer/models';
import { digest, GOLDEN_TEXTS, resultsOf } from '../../../testing/tokenizer/results';
import { SENTENCEPIECE_CASES } from '../../../testing/tokenizer/sentencepiece-cases';
import digests from './golden/digests.json';
import { openTokenizer } from './open';

test.each(JSON_CASES)('%s equals tokenizers', async (name, fields) => {
  expect(digest(resultsOf(await openTokenizer(jsonSource(fields)), GOLDEN_TEXTS))).toBe(digests[name]);
});

test.each(SENTENCEPIECE_CASES)('%s equals sentencepiece', async (name, model) => {
  const tokenizer = await openTokenizer(sourceOf({ 'tokenizer.model': model }));
  expect(digest(resultsOf(tokenizer, GOLDEN_TEXTS))).toBe(digests[name]);
});

test('a tie between Unigram scores falls as it does in tokenizers, which reads them one bit off', async () => {
  const vocab = Object.entries({ '<unk>': 0, a: -1, b: -8.028571128845215, ab: -9.028571128845215 });
  const tokenizer = await openTokenizer(jsonSource({ model: { type: 'Unigram', unk_id: 0, vocab } }));
  expect([...tokenizer.encode('ab').ids]).toEqual([1, 2]);
});
