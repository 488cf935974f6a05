import { describe, expect, test } from 'vitest';
import { fuzzTexts } from '../../../testing/tokenizer/fuzz';
import * as models from '../../../testing/tokenizer/models';
import { SENTENCEPIECE_CASES } from '../../../testing/tokenizer/sentencepiece-cases';
import { toTextBatch } from '../bytes/text-batch';
import { openTokenizer, openWithImage } from './open';
import type { Tokenizer, TokenizerSource } from './types';

const { addedToken, bpeModel, BYTE_TOKENS, byteBpeModel, jsonSource, sourceOf, spellSpaces } = models;
const added_tokens = [addedToken('[S]')];
const PIPELINES = Object.entries({
  'byte-level BPE': {
    model: byteBpeModel(),
    pre_tokenizer: { type: 'ByteLevel', add_prefix_space: false, trim_offsets: false, use_regex: true },
  },
  'BPE on whole texts': {
    model: bpeModel({ byte_fallback: true }, { spell: spellSpaces }, BYTE_TOKENS),
    normalizer: { type: 'Replace', pattern: { String: ' ' }, content: '▁' },
  },
  Unigram: {
    model: models.unigramModel(),
    pre_tokenizer: { type: 'Metaspace', replacement: '▁', prepend_scheme: 'always', split: true },
  },
  WordPiece: { model: models.wordPieceModel(), pre_tokenizer: { type: 'BertPreTokenizer' } },
}).map(([name, fields]): [string, TokenizerSource] => [name, jsonSource({ ...fields, added_tokens })]);

const samples = fuzzTexts(5, 60);
const longText = samples.join(' ').repeat(8);
/** Some come twice, and two differ only where the search for repeats takes no sample. */
const TEXTS = [
  ...samples,
  '',
  '[S]a[S][S]',
  longText,
  ...samples,
  `${'a'.repeat(20)}[S]${'a'.repeat(77)}`,
  'a'.repeat(100),
];

/** `encode` uses no cache, and gives every id. */
function expectCounts(tokenizer: Tokenizer, watchedIds: number[]): void {
  const isWatched = (id: number) => watchedIds.includes(id) || id === tokenizer.info.unknownId;
  const expected = TEXTS.map((text) => {
    const ids = [...tokenizer.encode(text).ids];
    return [ids.length, ids.flatMap((id, position) => (isWatched(id) ? [position, id] : [])).join()];
  });
  const { counts, sightings, sightingStarts: starts } = tokenizer.countBatch(toTextBatch(TEXTS), watchedIds);
  expect(TEXTS.map((_, at) => [counts[at], sightings.subarray(starts[at], starts[at + 1]).join()])).toEqual(expected);
}

const PIECE_MODELS = SENTENCEPIECE_CASES.slice(0, 4).map(([name, model]): [string, TokenizerSource] => [
  name,
  sourceOf({ 'tokenizer.model': model }),
]);

test.each([...PIPELINES, ...PIECE_MODELS])(
  '%s counts what it encodes, as the watched ids change',
  async (_, source) => {
    const tokenizer = await openTokenizer(source);
    const common = [...tokenizer.encode(samples[3]!).ids.subarray(0, 3)];
    for (const watchedIds of [[], [...common, tokenizer.tokenToId('[S]') ?? 0], []])
      expectCounts(tokenizer, watchedIds);
  },
);

test.each([
  [{ type: 'WhitespaceSplit' }, /[^ ]+/g],
  [{ type: 'CharDelimiterSplit', delimiter: ' ' }, /[^ ]+/g],
  [{ type: 'FixedLength', length: 3 }, /.{1,3}/g],
  [{ type: 'Split', pattern: { Regex: '(?<=1)2+|x*' }, behavior: 'Removed', invert: true }, /(?<=1)2+/g],
  [{ type: 'Split', pattern: { Regex: ' ' }, behavior: 'MergedWithNext', invert: false }, / ?[^ ]+/g],
  [{ type: 'Metaspace', replacement: ' ', prepend_scheme: 'never', split: true }, / ?[^ ]+/g],
])('%j splits a text of many windows as it does a short one', async (pre_tokenizer, pattern) => {
  const text = Array.from({ length: 30_000 }, (_, index) => index * 121).join(' ');
  const tokenizer = await openTokenizer(jsonSource({ model: models.WORDS_MODEL, pre_tokenizer }));
  expect(tokenizer.stages(text).preTokens.join('|')).toBe(text.match(pattern)!.join('|'));
});

describe('an image', () => {
  const behaviour = (tokenizer: Tokenizer) => ({
    info: tokenizer.info,
    encodings: samples.map((text) => tokenizer.encode(text)),
    ids: tokenizer.encodeBatch(toTextBatch(samples)).ids.join(),
    tokens: Array.from({ length: tokenizer.info.vocabSize + 1 }, (_, id) => tokenizer.idToToken(id)),
    tree: tokenizer.mergeTree(300),
  });

  test.each(PIPELINES)('of %s opens as its file does, without the file', async (_, source) => {
    const built = await openWithImage(source);
    const files = { 'tokenizer.json': new Blob(['not read']), 'tokenizer_config.json': new Blob(['nor this']) };
    const restored = await openWithImage({ ...source, files, image: built.image });
    expect(behaviour(restored.tokenizer)).toEqual(behaviour(built.tokenizer));
  });

  const [[, source], [, other]] = PIPELINES as [[string, TokenizerSource], [string, TokenizerSource]];
  const edited = (bytes: Buffer, from: RegExp, to: string) =>
    Buffer.from(bytes.toString('latin1').replace(from, to), 'latin1');

  test.each<[string, (bytes: Buffer<ArrayBuffer>) => BlobPart | Promise<BlobPart>]>([
    ['is cut short', (bytes) => bytes.subarray(0, -5000)],
    ['is empty', () => ''],
    ['has a flipped bit', (bytes) => bytes.map((byte, at) => (at === bytes.length >> 1 ? byte ^ 1 : byte))],
    ['is of another version', (bytes) => edited(bytes, /"version":\d/, '"version":0')],
    ['is of another build', (bytes) => edited(bytes, /"build":"./, '"build":"x')],
    ['is of another tokenizer', async () => (await openWithImage(other)).image!],
  ])('that %s is made again from the file', async (_, spoil) => {
    const built = await openWithImage(source);
    const image = new Blob([await spoil(Buffer.from(await built.image!.arrayBuffer()))]);
    const again = await openWithImage({ ...source, image });
    expect(again.image).not.toBe(image);
    expect(behaviour(again.tokenizer)).toEqual(behaviour(built.tokenizer));
  });
});
