import { expect, test } from 'vitest';
import { fuzzTexts, seededRandom } from '../../../testing/tokenizer/fuzz';
import { addedToken, jsonSource, sourceOf, tokenizerJson, WORDS_MODEL } from '../../../testing/tokenizer/models';
import { drawModelProto } from '../../../testing/tokenizer/sentencepiece-cases';
import { AppError } from '../errors';
import { openTokenizer } from './open';
import { type ModelProto, writeModelProto } from './sentencepiece/model-proto';
import type { TokenizerSource } from './types';

async function refusal(source: TokenizerSource) {
  const error = await openTokenizer(source).catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(AppError);
  return (error as AppError).details;
}

const bpe = (fields: object) => ({ model: { type: 'BPE', vocab: { a: 0, b: 1, ab: 2 }, merges: ['a b'], ...fields } });
const split = (Regex: string, behavior = 'Isolated') => ({
  pre_tokenizer: { type: 'Split', pattern: { Regex }, behavior, invert: false },
});
const nested = (depth: number): object => ({ type: 'Sequence', normalizers: depth === 0 ? [] : [nested(depth - 1)] });

test.each([
  [{ model: undefined }, 'model', 'missing'],
  [{ version: '2.0' }, 'version', '"2.0"'],
  [{ model: { type: 'Neural' } }, 'model.type', '"Neural" is not a model'],
  [bpe({ vocab: [] }), 'model.vocab', 'an object'],
  [bpe({ vocab: { a: -1 } }), 'model.vocab.a', 'whole number'],
  [bpe({ vocab: { 'a b': 1e9 } }), 'model.vocab["a b"]', '1,999,999'],
  [bpe({ vocab: { a: 0, b: 0 } }), 'model.vocab.b', 'also belongs to "a"'],
  [bpe({ vocab: { '\ud800': 0 } }), 'model.vocab["\\ud800"]', 'surrogate'],
  [bpe({ merges: undefined }), 'model.merges', 'missing'],
  [bpe({ merges: ['a b', 'a z'] }), 'model.merges[1]', 'joins "z"'],
  [bpe({ merges: ['#version: 0.2', 'b a'] }), 'model.merges[1]', 'makes "ba"'],
  [bpe({ merges: [['a']] }), 'model.merges[0]', 'a pair'],
  [bpe({ merges: ['a b c'] }), 'model.merges[0]', 'a pair'],
  [bpe({ byte_fallback: 'yes' }), 'model.byte_fallback', 'true or false'],
  [bpe({ dropout: 7 }), 'model.dropout', '0 to 1'],
  [{ model: { type: 'Unigram', vocab: [['a', null]] } }, 'model.vocab[0][1]', 'a number'],
  [{ model: { type: 'Unigram', vocab: [['a', 0]], unk_id: 1 } }, 'model.unk_id', '0 to 0'],
  [
    { normalizer: { type: 'Sequence', normalizers: [{ type: 'NFC' }, { type: 'Rot13' }] } },
    'normalizer.normalizers[1].type',
    '"Rot13"',
  ],
  [{ normalizer: { type: 'Precompiled', precompiled_charsmap: '???' } }, 'normalizer.precompiled_charsmap', 'base64'],
  [
    { normalizer: { type: 'Precompiled', precompiled_charsmap: 'ALQCAACE' } },
    'normalizer.precompiled_charsmap',
    'cut short',
  ],
  [{ normalizer: nested(60) }, expect.stringMatching(/^normalizer\.normalizers/), 'nested'],
  [{ pre_tokenizer: { type: 'Magic' } }, 'pre_tokenizer.type', '"Magic"'],
  [{ pre_tokenizer: { type: 'UnicodeScripts' } }, 'pre_tokenizer.type', 'transformers.js cannot'],
  [{ pre_tokenizer: { type: 'Metaspace', replacement: '__' } }, 'pre_tokenizer.replacement', 'one character'],
  [split('a', 'Apart'), 'pre_tokenizer.behavior', 'Isolated'],
  [split('(a'), 'pre_tokenizer.pattern.Regex', 'never closed'],
  [split('[z-a]'), 'pre_tokenizer.pattern.Regex', 'backwards'],
  [split('*a'), 'pre_tokenizer.pattern.Regex', 'nothing to repeat'],
  [{ post_processor: { type: 'Sparkle' } }, 'post_processor.type', '"Sparkle"'],
  [
    { post_processor: { type: 'TemplateProcessing', single: [{ SpecialToken: { id: 'x' } }], special_tokens: {} } },
    'post_processor.single[0].SpecialToken.id',
    '"x"',
  ],
  [{ post_processor: { type: 'TemplateProcessing', single: [] } }, 'post_processor.single', 'exactly once'],
  [{ decoder: { type: 'Guess' } }, 'decoder.type', '"Guess"'],
  [{ added_tokens: [addedToken('a', { lstrip: 1 })] }, 'added_tokens[0].lstrip', 'true or false'],
  // The fallback must not be a way around the checks.
  [{ ...bpe({ dropout: 0.1 }), decoder: { type: 'Guess' } }, 'decoder.type', '"Guess"'],
  [bpe({ dropout: 0.1, merges: ['a z'] }), 'model.merges[0]', 'joins "z"'],
  [{ ...split('(a)\\1'), added_tokens: [addedToken('a', { lstrip: 1 })] }, 'added_tokens[0].lstrip', 'true or false'],
])('a tokenizer.json with %j is refused at its field', async (fields, place, reason) => {
  const details = await refusal(jsonSource({ model: WORDS_MODEL, ...fields }));
  expect(details).toMatchObject({ subject: 'mine (tokenizer.json)', place, reason: expect.stringContaining(reason) });
});

const json = tokenizerJson({ model: WORDS_MODEL });
const proto = drawModelProto({ model_type: 'unigram' });
const model = writeModelProto(proto);

test.each([
  [{}, 'mine', 'no tokenizer.json'],
  [{ 'tokenizer.json': '' }, 'mine (tokenizer.json)', 'empty'],
  [{ 'tokenizer.json': json.slice(0, 50) }, 'mine (tokenizer.json)', 'not valid JSON'],
  [{ 'tokenizer.json': Uint8Array.of(0xff, 0xfe) }, 'mine (tokenizer.json)', 'not UTF-8'],
  [{ 'tokenizer.json': '[]' }, 'mine (tokenizer.json)', 'an object'],
  [
    { 'tokenizer.json': json, 'tokenizer_config.json': '{"padding_side": "up"}' },
    'mine (tokenizer_config.json)',
    'left, right',
  ],
  [{ 'tokenizer.model': 'version https://git-lfs.github.com/spec/v1' }, 'mine (tokenizer.model)', 'Git LFS pointer'],
  [{ 'tokenizer.model': 'IQ== 0\nIg== 1\n' }, 'mine (tokenizer.model)', 'tiktoken'],
  [{ 'tokenizer.model': json }, 'mine (tokenizer.model)', 'not a whole SentencePiece model'],
])('a file that is not what it should be is named (%#)', async (files, subject, reason) => {
  expect(await refusal(sourceOf(files))).toMatchObject({ subject, reason: expect.stringContaining(reason) });
});

test.each<[Partial<ModelProto>, string, string]>([
  [{ pieces: proto.pieces.slice(1) }, 'pieces', 'one unknown piece'],
  [{ pieces: [...proto.pieces, proto.pieces[9]!] }, `pieces[${proto.pieces.length}]`, 'twice'],
  [{ pieces: proto.pieces.with(5, { piece: '', score: 0, type: 'normal' }) }, 'pieces[5]', 'empty'],
  [{ trainerSpec: { model_type: 'bpe', byte_fallback: true } }, 'pieces', '256 byte pieces'],
  [
    { normalizerSpec: { ...proto.normalizerSpec, precompiled_charsmap: new Uint8Array(3) } },
    'normalizer_spec.precompiled_charsmap',
    'cut short',
  ],
])('a SentencePiece model is refused at its field (%#)', async (change, place, reason) => {
  const details = await refusal(sourceOf({ 'tokenizer.model': writeModelProto({ ...proto, ...change }) }));
  expect(details).toMatchObject({ place, reason: expect.stringContaining(reason) });
});

test('a SentencePiece model that is cut anywhere is refused', async () => {
  for (const length of [
    ...Array.from({ length: 60 }, (_, index) => index + 1),
    model.length - 1000,
    model.length - 1,
  ]) {
    expect((await refusal(sourceOf({ 'tokenizer.model': model.subarray(0, length) }))).reason).toContain('not a whole');
  }
});

test('a scrambled table of normalization rules still gives valid text', async () => {
  const random = seededRandom(1);
  const table = proto.normalizerSpec.precompiled_charsmap.map((byte, at) =>
    at > 4 && at < 170_000 && random.below(20) === 0 ? random.below(256) : byte,
  );
  const normalizer = { type: 'Precompiled', precompiled_charsmap: Buffer.from(table).toString('base64') };
  const tokenizer = await openTokenizer(jsonSource({ model: WORDS_MODEL, normalizer }));
  for (const text of fuzzTexts(1, 300).filter((each) => !each.includes('\ufffd'))) {
    expect(tokenizer.stages(text).normalized).not.toContain('\ufffd');
  }
});

test('a missing unknown token is an error once a text needs it, and the tokenizer goes on', async () => {
  const tokenizer = await openTokenizer(jsonSource({ model: { ...WORDS_MODEL, unk_token: 'absent' } }));
  expect(() => tokenizer.encode('zebra')).toThrow(/model\.unk_token: The text needs the unknown token/);
  expect([...tokenizer.encode('the').ids]).toEqual([1]);
});
