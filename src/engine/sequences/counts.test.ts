import { gzipSync } from 'node:zlib';
import { afterEach, expect, test, vi } from 'vitest';
import { jsonLinesFile, openScope, testEngine } from '../../../testing/engine';
import { toyTokenizer } from '../../../testing/toy-tokenizer';
import { CHUNK_BYTES } from '../../lib/formats/text/content/chunks';
import { Indexer } from '../../lib/formats/text/indexer';
import { parseRecipe, RECIPE_VERSION } from '../../lib/recipe/recipe';
import { datasetOf } from '../dataset/dataset';
import { recipeTable } from '../dataset/recipe-table';
import { loadedTokenizer } from '../tokenizer/load';
import { audit } from './audit';
import { countAhead } from './counts';

const ROW_COUNT = 6000;
const HELD_BYTES = 4e6;
const recipe = { text: { columns: ['text'] } };
/** About a megabyte, or one partition, for each thousand. */
const rowsOf = (textOf) =>
  Array.from({ length: ROW_COUNT }, (_, at) => ({
    text: textOf(at),
    other: Array(100)
      .fill(at * 7919)
      .join(' '),
  }));
const words = (at) => 'a b '.repeat(1 + (at % 50));

afterEach(() => vi.restoreAllMocks());

/** Holds the index back, near its end, until two partitions have been counted. Gives the first row of each count. */
async function countWhileIndexing(sources: File[]) {
  const engine = testEngine();
  const files = sources.map((file) => ({
    path: file.name,
    source: { kind: 'blob', name: file.name, blob: new Blob([file]) },
  }));
  const work = {
    dataset: await engine.get(datasetOf({ name: 'rows', origin: 'local', files, loose: true })),
    recipe: parseRecipe({ version: RECIPE_VERSION, ...recipe }, 'The test'),
    tokenizer: await engine.get(loadedTokenizer(toyTokenizer())),
  };
  const run = vi.spyOn(engine.workers.pool, 'run');
  const counted = () => run.mock.calls.filter(([job]) => job.name === 'countPartition');
  // oxlint-disable-next-line typescript/unbound-method -- It is called with its object.
  const { step } = Indexer.prototype;
  const stepCounts = new Map();
  vi.spyOn(Indexer.prototype, 'step').mockImplementation(async function (signal) {
    stepCounts.set(this, (stepCounts.get(this) ?? 0) + 1);
    const isHeld = stepCounts.size === files.length && stepCounts.get(this) * CHUNK_BYTES > HELD_BYTES;
    if (isHeld) await vi.waitUntil(() => counted().length > 1, 20_000);
    return step.call(this, signal);
  });
  const [table] = await Promise.all([engine.get(recipeTable(work)), engine.get(countAhead(work))]);
  vi.mocked(Indexer.prototype).step.mockRestore();
  const { scan } = await engine.get(audit({ ...work, table }));
  const afterwards = await engine.get(audit(await openScope(sources, { recipe, tokenizer: toyTokenizer(), engine })));
  const all = counted().map(([, { task }]) => task.partition.rowStart);
  const starts = table.partitions.map(({ rowStart }) => rowStart);
  return { scan, afterwards: afterwards.scan, starts, countedStarts: all.slice(0, -starts.length) };
}

const gzipped = async (file) => new File([gzipSync(await file.arrayBuffer(), { level: 1 })], `${file.name}.gz`);

test.each([
  ['one file', async () => [jsonLinesFile(rowsOf(words))]],
  ['a compressed file', async () => [await gzipped(jsonLinesFile(rowsOf(words)))]],
  ['two files', async () => ['a', 'b'].map((name) => jsonLinesFile(rowsOf(words), `${name}.jsonl`))],
])('counts begin during the index of %s, and no partition is counted twice', async (_, make) => {
  const { scan, afterwards, starts, countedStarts } = await countWhileIndexing(await make());
  expect(countedStarts).toEqual(starts);
  expect(scan).toEqual(afterwards);
});

test('early counts are thrown away when a late row widens their column', async () => {
  const file = jsonLinesFile(rowsOf((at) => (at === ROW_COUNT - 1 ? { a: 1 } : words(at))));
  const { scan, afterwards, starts, countedStarts } = await countWhileIndexing([file]);
  expect(countedStarts.length).toBeGreaterThan(starts.length);
  expect(scan).toEqual(afterwards);
});
