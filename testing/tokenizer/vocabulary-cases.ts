// Models that publish a bare vocabulary, as the text of each of their files.
import { createHash } from 'node:crypto';
import { isRecord } from '../../src/lib/tokenizer/field';
import { convertVocabulary } from '../../src/lib/tokenizer/vocabulary-files/convert';

type Files = Record<string, string | object>;

const WORDS = { 'vocab.txt': '[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na\nb \r\n##b\n\u2028\n__proto__\nc\n' };
const TOKENS = ['<s>', '<pad>', '</s>', '<unk>', 'a', 'b', 'ab', '<mask>', '<|endoftext|>', '#', '##'];
const PAIRS = {
  'vocab.json': Object.fromEntries(TOKENS.map((token, id) => [token, id])),
  'merges.txt': '#version: 0.2\na b\n# #\n',
};
const ofType = (model_type: string) => ({ 'config.json': { model_type } });
const flagged = (content: string, flags = {}) => ({
  content,
  single_word: false,
  lstrip: false,
  rstrip: false,
  normalized: true,
  ...flags,
});
const typed = (content: string, flags = {}) => ({ ...flagged(content, flags), __type: 'AddedToken' });

const CASES: Record<string, Files> = {
  ...Object.fromEntries(['bert', 'distilbert', 'electra'].map((type) => [type, { ...WORDS, ...ofType(type) }])),
  ...Object.fromEntries(
    ['gpt2', 'gpt_neo', 'gptj', 'roberta', 'bart', 'longformer'].map((type) => [type, { ...PAIRS, ...ofType(type) }]),
  ),
  'cased, with added tokens': {
    ...WORDS,
    ...ofType('bert'),
    'tokenizer_config.json': {
      do_lower_case: false,
      strip_accents: true,
      tokenize_chinese_chars: false,
      additional_special_tokens: ['<e>'],
    },
    'added_tokens.json': { foo: 13, bar: 11, '<e>': 12 },
    'special_tokens_map.json': { mask_token: flagged('[MASK]', { lstrip: true }), bos_token: '[BOS]' },
  },
  'a repeated word': { 'vocab.txt': `${WORDS['vocab.txt']}a\nd`, ...ofType('bert') },
  'extra tokens in the map': {
    ...WORDS,
    'tokenizer_config.json': { tokenizer_class: 'DistilBertTokenizerFast' },
    'special_tokens_map.json': { additional_special_tokens: ['<a>', '<b>'] },
  },
  'opt, which adds a BOS': {
    ...PAIRS,
    ...ofType('opt'),
    'merges.txt': 'a b\r\n',
    'tokenizer_config.json': { add_bos_token: true, bos_token: typed('</s>'), pad_token: typed('<pad>') },
    'special_tokens_map.json': { eos_token: flagged('</s>'), unk_token: flagged('</s>') },
  },
  'listed tokens, which hide the older files': {
    ...PAIRS,
    'tokenizer_config.json': {
      tokenizer_class: 'GPT2Tokenizer',
      add_eos_token: true,
      add_prefix_space: true,
      pad_token: '[P]',
      unk_token: null,
      added_tokens_decoder: { 8: flagged('<|endoftext|>'), 11: flagged('x', { rstrip: true, special: false }) },
    },
    'special_tokens_map.json': { bos_token: '<s>' },
    'added_tokens.json': { y: 11 },
  },
  'a class that the model names': {
    ...PAIRS,
    'config.json': { model_type: 'bert', tokenizer_class: 'RobertaTokenizer' },
    'tokenizer_config.json': {
      add_prefix_space: true,
      trim_offsets: false,
      mask_token: typed('<mask>', { lstrip: true }),
    },
  },
};

export const asTexts = (files: Files): Record<string, string> =>
  Object.fromEntries(
    Object.entries(files).map(([name, content]) => [
      name,
      typeof content === 'string' ? content : JSON.stringify(content),
    ]),
  );

export const VOCABULARY_CASES = Object.entries(CASES).map(([name, files]) => ({ name, files: asTexts(files) }));

export function convertTexts(files: Record<string, string>) {
  return convertVocabulary(
    'model',
    Object.fromEntries(Object.entries(files).map(([name, text]) => [name, new Blob([text])])),
  );
}

export async function convertedJson(files: Record<string, string>): Promise<unknown> {
  return JSON.parse(await (await convertTexts(files))['tokenizer.json']!.text());
}

const withSortedKeys = (_: string, value: unknown) =>
  isRecord(value) ? Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)) : value;

export const jsonDigest = (json: unknown): string =>
  createHash('sha1').update(JSON.stringify(json, withSortedKeys)).digest('hex');
