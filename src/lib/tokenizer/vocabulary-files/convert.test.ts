import { expect, test } from 'vitest';
import {
  asTexts,
  convertedJson,
  convertTexts,
  jsonDigest,
  VOCABULARY_CASES,
} from '../../../../testing/tokenizer/vocabulary-cases';
import { sortDrop } from '../../dataset/sort-drop';
import golden from '../golden/vocabulary-files.json';
import { openTokenizer } from '../open';

test.each(VOCABULARY_CASES)('$name becomes the tokenizer.json of AutoTokenizer, and opens', async ({ name, files }) => {
  expect(jsonDigest(await convertedJson(files))).toBe(golden[name]);
  const { info } = await openTokenizer({ key: name, name, files: await convertTexts(files) });
  expect(info.engine).toBe('wasm');
});

const GPT2 = { 'config.json': { model_type: 'gpt2' }, 'vocab.json': { a: 0 }, 'merges.txt': '#version: 0.2\n' };

test.each([
  [{ 'vocab.txt': 'a' }, 'Neither it nor a config.json names the class'],
  [
    { 'vocab.txt': 'a', 'tokenizer_config.json': { tokenizer_class: 'BertJapaneseTokenizer' } },
    '"BertJapaneseTokenizer" runs only in Python',
  ],
  [{ 'vocab.txt': 'a', 'config.json': { model_type: 'gpt2' } }, 'needs vocab.json'],
  [{ ...GPT2, 'merges.txt': 'a a\na a a\n' }, 'model (merges.txt): Line 2 is not a pair'],
  [{ ...GPT2, 'vocab.json': '{"a":' }, 'model (vocab.json): The file is not valid JSON'],
  [{ ...GPT2, 'tokenizer_config.json': { add_bos_token: true, bos_token: null } }, 'bos_token'],
])('%j is refused with its cause', async (files, message) => {
  await expect(convertTexts(asTexts(files))).rejects.toThrow(message);
});

const drop = (files: Record<string, string>) =>
  sortDrop(
    Object.entries(files).map(([path, text]) => ({
      path,
      source: { kind: 'blob', name: path, blob: new Blob([text]) },
    })),
    'model',
  );

test('a dropped vocabulary is a tokenizer beside its config, and data without it', async () => {
  const words = { 'vocab.txt': '[UNK]\n[CLS]\n[SEP]\nhi\n' };
  const config = { 'tokenizer_config.json': '{"tokenizer_class": "BertTokenizer"}' };
  const { tokenizer, data } = await drop({ ...words, ...config, 'rows.csv': 'a\n1\n' });
  expect(data.map(({ path }) => path)).toEqual(['rows.csv']);
  const { ids } = (await openTokenizer(tokenizer!)).encode('Hi you', { addSpecialTokens: true });
  expect(Array.from(ids)).toEqual([1, 3, 0, 2]);
  expect(await drop(words)).toMatchObject({ tokenizer: undefined, data: [{ path: 'vocab.txt' }] });
  expect(await drop(asTexts(GPT2))).toMatchObject({ tokenizer: { name: 'model' }, data: [] });
});
