import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { benchmarkTexts } from '../../bench/training/corpora';
import { openTable } from '../../src/lib/dataset/open-table';
import { extractTexts } from '../../src/lib/text/extract';
import { openTokenizer } from '../../src/lib/tokenizer/open';
import { openWordCounter } from '../../src/lib/training/count';
import { exportTokenizer } from '../../src/lib/training/export/files';
import { GOLDEN_CASES, goldenCorpus } from '../../src/lib/training/golden/cases';
import { resolveTraining } from '../../src/lib/training/options';
import { train } from '../../src/lib/training/train';
import type { TrainedModel } from '../../src/lib/training/types';
import { python } from '../../testing/python';
import { hasTestData, testDataPath } from '../../testing/test-data';
import { countTokens, mergePairs, tokenizerOf, trainOn, type Settings } from '../../testing/training';
import { trainReferences, type Reference } from './references';

/** The references take many minutes on the whole benchmark corpus, so by default they get a part of each source. */
const WHOLE_CORPUS = Boolean(process.env.BATCHGLASS_WHOLE_CORPUS);
const TIMEOUT_MS = WHOLE_CORPUS ? 3_600_000 : 300_000;

const folder = mkdtempSync(join(tmpdir(), 'batchglass-training-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function expectEqual(model: TrainedModel, reference: Reference, probes: string[]): Promise<void> {
  expect(model.tokens).toEqual(reference.tokens);
  expect(mergePairs(model)).toEqual(reference.merges ?? undefined);
  expect(model.scores && Array.from(model.scores)).toEqual(reference.scores);
  const tokenizer = await tokenizerOf(model);
  const isLossless = model.options.model === 'byte-bpe' && !model.options.addPrefixSpace;
  for (const [index, probe] of probes.entries()) {
    const { ids } = tokenizer.encode(probe, { addSpecialTokens: false });
    expect(createHash('sha1').update(ids).digest('hex'), `the ids of text ${index}`).toBe(reference.idDigests[index]);
    expect(!isLossless || tokenizer.decode(ids) === probe, `the round trip of text ${index}`).toBe(true);
  }
}

describe.skipIf(!hasTestData)('uspto50k', () => {
  const COLUMNS = ['source', 'target'];
  const paths = [testDataPath('datasets', 'uspto50k-test.jsonl'), join(folder, 'uspto50k.parquet')];
  beforeAll(() => python('training/to_parquet.py', { args: paths }));

  async function trainOnFile(path: string, settings: Settings): Promise<TrainedModel> {
    const options = resolveTraining(settings);
    const table = await openTable({
      readOptions: {},
      files: [{ path, source: { kind: 'blob', name: path, blob: new Blob([readFileSync(path)]) } }],
    });
    await table.index();
    const counter = await openWordCounter(options);
    for (const partition of table.partitions()) {
      for await (const { batch } of table.scan(partition, { columns: COLUMNS })) {
        for (const column of COLUMNS) counter.add(extractTexts(batch, column).texts);
      }
    }
    return train(counter.finish(), options);
  }

  test.each<Settings>([
    { split: 'gpt2' },
    { split: 'none' },
    { split: 'smiles', model: 'char-bpe' },
    { addPrefixSpace: true, initialAlphabet: 'seen' },
  ])('%j equals tokenizers, from JSON Lines and from Parquet', async (changes) => {
    const settings = { preset: 'reaction-smiles', ...changes } as const;
    const rows = readFileSync(paths[0], 'utf8')
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    const texts = rows.flatMap((row) => COLUMNS.map((column) => row[column]));
    const [reference] = await trainReferences([resolveTraining(settings)], texts, texts);
    const [fromLines, fromParquet] = await Promise.all(paths.map((path) => trainOnFile(path, settings)));
    await expectEqual(fromLines, reference, texts);
    expect(fromParquet).toEqual(fromLines);
  });
});

describe('the benchmark corpus', { timeout: TIMEOUT_MS }, () => {
  let texts: string[];
  let heldOut: string[];
  beforeAll(async () => {
    const all = await benchmarkTexts();
    const part = (first: number, step: number) =>
      all.filter((_, index) => index % step === first).map((text) => text.slice(0, 4000).toWellFormed());
    [texts, heldOut] = WHOLE_CORPUS ? [all, part(1, 40)] : [part(0, 40), part(1, 80)];
  });
  const size = (part: number, whole: number) => ({ vocabSize: WHOLE_CORPUS ? whole : part });

  test.each<Settings>([
    { split: 'gpt2', ...size(8000, 32_000) },
    { split: 'none', ...size(2000, 32_000) },
    { split: 'llama3', ...size(4000, 32_000) },
    { model: 'char-bpe', split: 'metaspace', normalizer: 'nfkc', ...size(6000, 32_000) },
    { model: 'char-bpe', split: 'whitespace', maxTokenLength: 6, splitDigits: true, ...size(6000, 32_000) },
    { model: 'wordlevel', lowercase: true, ...size(8000, 200_000) },
    { model: 'sentencepiece-word', ...size(20_000, 900_000) },
  ])('%j equals the reference', async (settings) => {
    const probes = WHOLE_CORPUS ? texts : heldOut;
    const [reference] = await trainReferences([resolveTraining(settings)], texts, probes);
    await expectEqual(await trainOn(texts, settings), reference, probes);
  });

  test.each<Settings>([
    { model: 'wordpiece' },
    { model: 'char-bpe', split: 'whitespace', endOfWordSuffix: '</w>' },
    { model: 'sentencepiece-bpe' },
    { model: 'sentencepiece-bpe', byteFallback: true, splitDigits: true, maxSentencepieceLength: 6, padToken: '<pad>' },
    { model: 'sentencepiece-unigram' },
    { model: 'sentencepiece-unigram', splitByNumber: false, normalizer: 'none', characterCoverage: 0.995 },
  ])('%j is within one percent of the reference on held-out text', async (changes) => {
    const settings = { ...changes, ...size(6000, 32_000) };
    const training = WHOLE_CORPUS ? texts.filter((_, index) => index % 40 !== 1) : texts;
    const [reference] = await trainReferences([resolveTraining(settings)], training, heldOut);
    const model = await trainOn(training, settings);
    expect(model.tokens).toHaveLength(reference.tokens.length);
    const ratio = (await countTokens(model, heldOut)) / reference.tokenCount;
    console.info(`${JSON.stringify(changes)}: ${ratio.toFixed(5)} times the reference's tokens`);
    expect(Math.abs(ratio - 1)).toBeLessThan(0.01);
  });
});

describe('exported files load in Python', () => {
  const { texts, heldOut } = goldenCorpus();
  const probes = [...heldOut.filter((text) => !text.includes('s>')).slice(0, 100), ' unseen ǂ 𝄞  letters ', ''];
  const cases = Object.entries<Settings>({
    ...GOLDEN_CASES,
    'BOS and EOS': { vocabSize: 400, addBosToken: true, addEosToken: true, additionalSpecialTokens: ['<|user|>'] },
    'no special tokens': { vocabSize: 400, unkToken: '', bosToken: '', eosToken: '', padToken: '' },
    'end-of-word suffix': { model: 'char-bpe', vocabSize: 400, split: 'whitespace', endOfWordSuffix: '</w>' },
    'wordpiece, metaspace': { model: 'wordpiece', vocabSize: 400, split: 'metaspace' },
    'bpe, byte fallback': { model: 'sentencepiece-bpe', vocabSize: 600, byteFallback: true, padToken: '<pad>' },
    'unigram, byte fallback': { model: 'sentencepiece-unigram', vocabSize: 600, byteFallback: true, bosToken: '' },
  });
  const sources = [];
  let loaded;

  beforeAll(async () => {
    const folders = cases.map((_, index) => join(folder, `tokenizer-${index}`));
    for (const [index, [name, settings]] of cases.entries()) {
      sources.push(await exportTokenizer(await trainOn(texts, settings), { name }));
      mkdirSync(folders[index]);
      for (const [file, blob] of Object.entries(sources[index].files)) {
        writeFileSync(join(folders[index], file), Buffer.from(await blob.arrayBuffer()));
      }
    }
    loaded = await python('training/load.py', { input: { folders, texts: probes } });
  });

  test.each(cases.map(([name], index) => [name, index]))("%s, with the page's ids", async (name, index) => {
    const tokenizer = await openTokenizer(sources[index]);
    const { roles, vocabSize, format } = tokenizer.info;
    const ours = probes.map((text) => Array.from(tokenizer.encode(text, { addSpecialTokens: true }).ids));
    const { tokenizers, auto, sentencepiece, decoded, size } = loaded[index];
    const fuseUnknown = (row: number[]) => row.filter((id, at) => id !== 0 || row[at - 1] !== 0);
    expect(auto).toEqual(tokenizers);
    expect(name.startsWith('sentencepiece word') ? auto.map(fuseUnknown) : auto).toEqual(ours);
    expect(sentencepiece).toEqual(format === 'sentencepiece' ? ours : undefined);
    expect(size).toBe(vocabSize);
    expect(loaded[index].roles).toEqual(
      Object.fromEntries(['unk', 'bos', 'eos', 'pad'].map((role) => [role, roles[role]?.id ?? null])),
    );
    const expectedTexts = format === 'sentencepiece' ? decoded : ours.map((ids) => tokenizer.decode(ids));
    expect(decoded).toEqual(name === 'bytes, GPT-2' ? probes : expectedTexts);
  });
});
