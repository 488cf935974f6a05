import { beforeAll, expect, test } from 'vitest';
import { python } from '../../testing/python';
import { convertedJson, VOCABULARY_CASES } from '../../testing/tokenizer/vocabulary-cases';

let expected: unknown[];
beforeAll(async () => {
  expected = await python('tokenizer/convert.py', { input: VOCABULARY_CASES.map(({ files }) => files) });
});

test.each(VOCABULARY_CASES.map((entry, index) => ({ ...entry, index })))(
  '$name becomes the tokenizer.json that AutoTokenizer builds',
  async ({ files, index }) => {
    expect(await convertedJson(files)).toEqual(expected[index]);
  },
);
