// A `tokenizer.json` for every component and option. The goldens and the live parity tests both run these.
import { nmtNfkcSpec } from '../../src/lib/tokenizer/sentencepiece/nmt-nfkc';
import { SCANNED_PATTERNS } from '../../src/lib/tokenizer/split-patterns';
import {
  addedToken,
  bpeModel,
  BYTE_TOKENS,
  byteBpeModel,
  BYTES_MODEL,
  spellBytes,
  spellSpaces,
  unigramModel,
  wordPieceModel,
  WORDS_MODEL,
} from './models';

type Cases = Record<string, object>;

export const ADDED_STRINGS = [
  '<s>',
  '</s>',
  '<mask>',
  '<s',
  '<s>>',
  '[L]',
  '[R]',
  'TOKEN',
  'Ｔoken',
  '<unk>',
  '<0x41>',
];

const charsmap = Buffer.from((await nmtNfkcSpec()).precompiled_charsmap).toString('base64');
const plain = (...types: string[]): Cases => Object.fromEntries(types.map((type) => [type, { type }]));
const replace = (pattern: object, content: string) => ({ type: 'Replace', pattern, content });
const split = (pattern: object, behavior = 'Isolated', invert = false) => ({
  type: 'Split',
  pattern,
  behavior,
  invert,
});
const metaspace = (prepend_scheme = 'always', cuts = true) => ({
  type: 'Metaspace',
  replacement: '▁',
  prepend_scheme,
  split: cuts,
});
const byteLevel = (options: object = {}) => ({
  type: 'ByteLevel',
  add_prefix_space: false,
  trim_offsets: true,
  ...options,
});
const normalizers = (...items: object[]) => ({ type: 'Sequence', normalizers: items });
const preTokenizers = (...items: object[]) => ({ type: 'Sequence', pretokenizers: items });
const bert = (options: object = {}) => ({
  type: 'BertNormalizer',
  clean_text: true,
  handle_chinese_chars: true,
  strip_accents: null,
  lowercase: true,
  ...options,
});

export const NORMALIZERS: Cases = {
  ...plain('NFC', 'NFD', 'NFKC', 'NFKD', 'Lowercase', 'StripAccents', 'Nmt'),
  Bert: bert(),
  'Bert, cased': bert({ lowercase: false }),
  'Bert, with accents': bert({ strip_accents: false }),
  Precompiled: { type: 'Precompiled', precompiled_charsmap: charsmap },
};

const EDITS: Cases = {
  ...plain('ByteLevel'),
  'Bert, only accents': bert({ clean_text: false, handle_chinese_chars: false, strip_accents: true, lowercase: false }),
  Strip: { type: 'Strip', strip_left: true, strip_right: true },
  'Strip, right': { type: 'Strip', strip_left: false, strip_right: true },
  Prepend: { type: 'Prepend', prepend: '▁x' },
  'Replace, string': replace({ String: '--' }, '—$&'),
  'Replace, regex': replace({ Regex: ' {2,}' }, ' '),
  'Replace, removal': replace({ Regex: '\\p{M}|\\d+' }, ''),
  'Replace, empty match': replace({ Regex: '(?<=[a-z])(?=[A-Z])' }, ' '),
  Sequence: normalizers(
    { type: 'Nmt' },
    { type: 'NFKD' },
    { type: 'Lowercase' },
    normalizers(NORMALIZERS.Precompiled!, { type: 'NFC' }),
  ),
};

export const CLASS_SPLITTERS: Cases = {
  ...plain('BertPreTokenizer', 'Whitespace', 'WhitespaceSplit', 'Punctuation'),
  Digits: { type: 'Digits', individual_digits: false },
  ...Object.fromEntries([...SCANNED_PATTERNS.keys()].map((Regex, index) => [`scanner ${index}`, split({ Regex })])),
};

const REGEXES = [
  String.raw`(\[[^\]]+]|Br?|Cl?|N|O|S|P|F|I|b|c|n|o|s|p|\(|\)|\.|=|#|-|\+|\\|\/|:|~|@|\?|>>?|\*|\$|\%[0-9]{2}|[0-9])`,
  String.raw` ?[^(\s|[.,!?…。，、।۔،])]+`,
  String.raw`[\p{Han}]+|[\p{Lu}\p{Lo}&&[^\p{Han}]]*\p{Ll}+|\P{L}\p{^N}`,
  String.raw`^\s*|\s+$|\A.|.\z`,
  String.raw`\b\w{2,3}\B|[\W\d]{2}|\h+`,
  String.raw`(?:a|ab)+?b|(?>t|th)e|x*+x|.{2,4}?[.!]`,
  String.raw`(?i)the|[a-k]{2}|don`,
  String.raw`(?<![0-9])\d{1,3}(?=(?:\d{3})+(?!\d))|(?m:\t.)`,
  String.raw`[\x{1F600}-\x{1F64F}\u4e00-\u9fff\x41-\x5A]+|-{2}+|a{,2}b|{|[]a-]`,
  'a*',
];

const SPLITTERS: Cases = {
  ...Object.fromEntries(REGEXES.map((Regex, index) => [`regex ${index}`, split({ Regex })])),
  ...Object.fromEntries(
    ['Removed', 'Isolated', 'MergedWithPrevious', 'MergedWithNext', 'Contiguous'].flatMap((behavior) => [
      [`Split, ${behavior}`, split({ String: ' ' }, behavior)],
      [`Split, ${behavior}, inverted`, split({ Regex: '[-.e]|\\b' }, behavior, true)],
    ]),
  ),
  'Split, scanner keeps matches': split({ Regex: [...SCANNED_PATTERNS.keys()][1] }, 'Removed', true),
  'Split, empty string': split({ String: '' }),
  'Digits, individual': { type: 'Digits', individual_digits: true },
  'Punctuation, contiguous': { type: 'Punctuation', behavior: 'Contiguous' },
  CharDelimiterSplit: { type: 'CharDelimiterSplit', delimiter: 'é' },
  FixedLength: { type: 'FixedLength', length: 3 },
  Metaspace: metaspace(),
  'Metaspace, never': metaspace('never'),
  'Metaspace, first, whole': metaspace('first', false),
  'ByteLevel, prefix space': byteLevel({ add_prefix_space: true }),
  Sequence: preTokenizers({ type: 'WhitespaceSplit' }, metaspace('first'), byteLevel({ add_prefix_space: true }), {
    type: 'Digits',
    individual_digits: true,
  }),
};

const ADDED = [
  addedToken('<s>'),
  addedToken('<s>>', { special: false }),
  addedToken('<mask>', { lstrip: true, normalized: true }),
  addedToken('[L]', { lstrip: true, rstrip: true }),
  addedToken('[R]', { rstrip: true }),
  addedToken('TOKEN', { normalized: true, special: false }),
  addedToken('the', { single_word: true, special: false }),
];
const template = {
  type: 'TemplateProcessing',
  single: [
    { SpecialToken: { id: 'two', type_id: 0 } },
    { Sequence: { id: 'A', type_id: 0 } },
    { SpecialToken: { id: 'end', type_id: 0 } },
  ],
  pair: [{ Sequence: { id: 'A', type_id: 0 } }, { Sequence: { id: 'B', type_id: 1 } }],
  special_tokens: { two: { id: 'two', ids: [3, 4], tokens: ['a', 'b'] }, end: { id: 'end', ids: [5], tokens: ['c'] } },
};
const bytes = { pre_tokenizer: byteLevel(), decoder: byteLevel() };
const whitespace = { type: 'WhitespaceSplit' };
const fallback = bpeModel({ byte_fallback: true, fuse_unk: true, unk_token: '<unk>' }, { spell: spellSpaces }, [
  '<unk>',
  ...BYTE_TOKENS,
]);
const llamaDecoder = {
  type: 'Sequence',
  decoders: [
    replace({ String: '▁' }, ' '),
    { type: 'ByteFallback' },
    { type: 'Fuse' },
    { type: 'Strip', content: ' ', start: 1, stop: 0 },
  ],
};

const PIPELINES: Cases = {
  'byte-level BPE': { ...bytes, model: byteBpeModel(), added_tokens: ADDED, post_processor: byteLevel() },
  'byte-level BPE, no split': { ...bytes, pre_tokenizer: byteLevel({ use_regex: false }), model: byteBpeModel() },
  'byte-level BPE, ignore_merges': {
    ...bytes,
    model: byteBpeModel({ ignore_merges: true, merges: byteBpeModel().merges.slice(0, 20) }),
  },
  'byte-level BPE, missing bytes': { ...bytes, model: bpeModel({}, { spell: spellBytes }) },
  'byte-level BPE, RoBERTa': {
    ...bytes,
    model: byteBpeModel(),
    added_tokens: ADDED,
    pre_tokenizer: byteLevel({ add_prefix_space: true }),
    post_processor: {
      type: 'RobertaProcessing',
      cls: ['a', 1],
      sep: ['b', 2],
      trim_offsets: true,
      add_prefix_space: true,
    },
  },
  'BPE, dropped characters': {
    model: bpeModel(),
    decoder: { type: 'CTC', pad_token: 'a', word_delimiter_token: '|', cleanup: true },
  },
  'BPE, unknown': { model: bpeModel({ unk_token: '<unk>' }), decoder: replace({ Regex: '\\s+|\\d' }, '$&') },
  'BPE, fused unknown': {
    model: bpeModel({ unk_token: '<unk>', fuse_unk: true }),
    post_processor: { type: 'Sequence', processors: [byteLevel(), template] },
  },
  'BPE, some fallback bytes': {
    model: bpeModel({ unk_token: '<unk>', byte_fallback: true }, {}, ['<unk>', ...BYTE_TOKENS.slice(0, 0xe0)]),
  },
  'BPE, prefix': {
    model: bpeModel({ continuing_subword_prefix: '##', unk_token: '<unk>' }, { prefix: '##' }),
    pre_tokenizer: whitespace,
  },
  'BPE, suffix': {
    model: bpeModel({ end_of_word_suffix: '</w>', unk_token: '<unk>' }, { suffix: '</w>' }),
    pre_tokenizer: whitespace,
    post_processor: template,
    decoder: { type: 'BPEDecoder', suffix: '</w>' },
  },
  'BPE, Llama 2': {
    model: fallback,
    added_tokens: ADDED,
    normalizer: normalizers({ type: 'Prepend', prepend: '▁' }, replace({ String: ' ' }, '▁')),
    decoder: llamaDecoder,
  },
  'BPE, Mistral': {
    model: fallback,
    added_tokens: ADDED,
    normalizer: EDITS.Strip,
    pre_tokenizer: metaspace('first', false),
    decoder: llamaDecoder,
  },
  WordPiece: {
    model: wordPieceModel(),
    added_tokens: ADDED,
    normalizer: bert(),
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: { type: 'BertProcessing', cls: ['a', 1], sep: ['b', 2] },
    decoder: { type: 'WordPiece', prefix: '##', cleanup: true },
  },
  'WordPiece, no prefix': { model: wordPieceModel({ continuing_subword_prefix: '' }), pre_tokenizer: whitespace },
  Unigram: {
    model: unigramModel(),
    added_tokens: ADDED,
    normalizer: { type: 'NFKC' },
    pre_tokenizer: metaspace(),
    decoder: metaspace(),
  },
  'Unigram, fallback': {
    model: unigramModel({ byte_fallback: true }, BYTE_TOKENS),
    pre_tokenizer: metaspace('never', false),
    decoder: metaspace('never'),
  },
};

function named(group: string, cases: Cases, build: (value: object) => object): [string, object][] {
  return Object.entries(cases).map(([name, value]) => [`${group}: ${name}`, build(value)]);
}

export const JSON_CASES: [name: string, fields: object][] = [
  ...named('normalizer', { ...NORMALIZERS, ...EDITS }, (normalizer) => ({ normalizer, model: BYTES_MODEL })),
  ...named('pre-tokenizer', { ...CLASS_SPLITTERS, ...SPLITTERS }, (pre_tokenizer) => ({
    pre_tokenizer,
    model: WORDS_MODEL,
  })),
  ...named('pipeline', PIPELINES, (fields) => fields),
];
