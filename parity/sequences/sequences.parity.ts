import { beforeAll, expect, test } from 'vitest';
import { rowHash } from '../../src/lib/random';
import { python } from '../../testing/python';
import { realTokenizer, realTokenizerFolder } from '../../testing/real-tokenizers';
import { runSequences } from '../../testing/sequences';

const WORDS = ['the', 'Glass', 'batch.', '.', '!', 'naïve', '日本', '\n', 'x1', '🦜', 'end.\n', 'tokenization'];
const EDGES = ['', '.', 'a.', '.a', '..', 'a', '\n', '!', '! a !', 'a. b. c', ' ', `${'word '.repeat(80)}.`];

function textsOf(count, mostWords) {
  const words = (row) =>
    Array.from({ length: rowHash(1, row) % mostWords }, (_, at) => WORDS[rowHash(row, at) % WORDS.length]);
  return [...EDGES, ...Array.from({ length: count }, (_, row) => words(row).join(' '))];
}

const combinations = (axes) =>
  Object.entries(axes).reduce(
    (all, [name, values]) => all.flatMap((one) => values.map((value) => ({ ...one, [name]: value }))),
    [{}],
  );

const PADDINGS = {
  length: { padding: 'max_length' },
  longest: { padding: 'longest' },
  multiple: { padding: 'longest', pad_to_multiple_of: 8 },
  none: {},
};

const PAD_TOKENS = { roberta: '<pad>', 'bert-uncased': '[PAD]', t5: '<pad>' };

const padCases = combinations({
  name: Object.keys(PAD_TOKENS),
  truncationSide: ['left', 'right'],
  padSide: ['left', 'right'],
  padding: Object.keys(PADDINGS),
  shape: [
    { length: 16 },
    { length: 96, addSpecialTokens: false },
    { length: 256 },
    { length: 16, strategy: 'windows', stride: 0 },
    { length: 8, strategy: 'windows', stride: 5 },
  ],
}).map(({ name, shape, ...settings }) => ({
  name,
  settings: { ...settings, ...shape, batchSize: 4096, padToken: PAD_TOKENS[name] },
  request: {
    kind: 'pad',
    pad_token: PAD_TOKENS[name],
    texts: textsOf(12, 24),
    truncation_side: settings.truncationSide,
    options: {
      ...PADDINGS[settings.padding],
      max_length: shape.length,
      padding_side: settings.padSide,
      add_special_tokens: shape.addSpecialTokens ?? true,
      ...(shape.strategy && { return_overflowing_tokens: true, stride: shape.stride }),
    },
  },
}));

const packCases = combinations({
  name: ['gpt2', 'roberta'],
  strategy: ['wrapped', 'bfd', 'bfd_split'],
  shape: [{ length: 48 }, { length: 33, packGroupSize: 5000 }, { length: 3, packGroupSize: 700 }],
}).map(({ name, strategy, shape }) => ({
  name,
  settings: { ...shape, strategy, padding: 'none' },
  request: {
    kind: 'pack',
    texts: textsOf(shape.length > 3 ? 2100 : 750, shape.length > 3 ? 30 : 6),
    strategy,
    length: shape.length,
    map_kwargs: shape.packGroupSize ? { batch_size: shape.packGroupSize } : {},
  },
}));

const queryCases = [
  [{ preset: 'books' }, 64, '.', '.'],
  [{ preset: 'cnndm' }, 500, '', '\n'],
  [{ preset: 'tldr', shuffle: true, seed: 7, repeats: 3, ranks: 4, rank: 3 }, 500, '', '\n'],
  [{ preset: 'books', length: 1 }, 1, '.', '.'],
  [{ preset: 'books', length: 5, endToken: '', shuffle: true, seed: 0 }, 5, '.', ''],
  // GPT-2's id 0 is "!".
  [{ length: 6, startToken: '!', endToken: '!', padId: 0, repeats: 2, ranks: 3 }, 6, '!', '!'],
  [{ length: 4 }, 4, '', ''],
].map(([given, length, start, end]) => {
  const settings = { padId: 50_259, ...given };
  const { padId, seed = null, repeats = 1, ranks = 1, rank = 0 } = settings;
  return {
    name: 'gpt2',
    settings,
    request: {
      kind: 'queries',
      texts: textsOf(300, 90),
      length,
      start,
      end,
      pad_id: padId,
      seed,
      repeats,
      ranks,
      rank,
    },
  };
});

const references = new Map();
const tokenizers = new Map();

beforeAll(async () => {
  const cases = [...padCases, ...packCases, ...queryCases];
  const input = [];
  for (const { name, request } of cases) {
    if (!tokenizers.has(name)) tokenizers.set(name, await realTokenizer(name));
    input.push({ ...request, folder: await realTokenizerFolder(name) });
  }
  for (const [at, result] of (await python('sequences/reference.py', { input })).entries())
    references.set(cases[at], result);
});

async function exported({ name, settings, request }) {
  const rows = request.texts.map((text) => ({ text }));
  const { sequences } = await runSequences({ rows, tokenizer: tokenizers.get(name), sequences: settings });
  return (column) => sequences.map((sequence) => sequence[column]);
}

const nameOf = ({ name, settings }) => `${name} ${JSON.stringify(settings)}`;

test('padding, truncation and overflow equal transformers', async () => {
  for (const one of padCases) {
    const column = await exported(one);
    expect({ input_ids: column('input_ids'), attention_mask: column('attention_mask') }, nameOf(one)).toEqual(
      references.get(one),
    );
  }
});

test('packing equals pack_dataset', async () => {
  for (const one of packCases) {
    const column = await exported(one);
    const { input_ids: ids, seq_lengths: lengths = ids.map((sequence) => [sequence.length]) } = references.get(one);
    expect(column('input_ids'), nameOf(one)).toEqual(ids);
    expect(column('position_ids'), nameOf(one)).toEqual(
      lengths.map((sizes) => sizes.flatMap((size) => [...Array(size).keys()])),
    );
  }
});

test('fixed-length queries equal a plain statement of their rules', async () => {
  for (const one of queryCases) {
    expect(references.get(one).length, nameOf(one)).toBeGreaterThan(0);
    expect((await exported(one))('input_ids'), nameOf(one)).toEqual(references.get(one));
  }
});
