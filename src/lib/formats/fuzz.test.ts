import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cellsOf, countingSource, expectCells, goldenBytes, goldenCells, TINY_SIZES } from '../../../testing/tables';
import { AppError } from '../errors';
import { describeColumns } from '../table/columns';
import { openArrowFile } from './arrow/open';
import { openParquetFile } from './parquet/open';
import type { OpenFile } from './types';

const RUNS = 25;
const sliced: OpenFile = (source) =>
  openParquetFile(source, {}, { ...TINY_SIZES, scanPieceBytes: 1000, partitionBytes: 8000 });

/** Half of the edits fall near an end of the file, where its schema and its footer are. */
function editsOf(length: number) {
  const nearEnd = fc.nat(Math.min(1500, length - 1)).chain((at) => fc.constantFrom(at, length - 1 - at));
  const edit = fc.record({
    at: fc.noBias(fc.oneof(fc.nat(length - 1), nearEnd)),
    value: fc.oneof(fc.constantFrom(0, 1, 0x7f, 0x80, 0xff), fc.nat(255)),
    count: fc.constantFrom(1, 1, 1, 4, 32),
  });
  return fc.array(edit, { minLength: 1, maxLength: 3 });
}

async function readThrough(open: OpenFile, bytes: Uint8Array<ArrayBuffer>): Promise<void> {
  const table = await open(countingSource('fuzzed', bytes));
  await table.index();
  const { schema, rowCount } = table.status();
  describeColumns(schema);
  await table.details();
  if (rowCount > 0) cellsOf((await table.take([rowCount - 1, 0])).batch);
  // A damaged count can promise billions of rows.
  if (rowCount > 10_000) return;
  let scanned = 0;
  for (const partition of table.partitions()) {
    for await (const { batch } of table.scan(partition, { skip: () => false })) {
      cellsOf(batch);
      scanned += batch.numRows;
    }
  }
  expect(scanned).toBe(rowCount);
}

test.each<[string, OpenFile]>([
  ['pages-v1.parquet', sliced],
  ['pages-v2.parquet', sliced],
  ['pages-indexed.parquet', sliced],
  ['types.parquet', openParquetFile],
  ['types.arrow', openArrowFile],
  ['pages-lz4.arrow', openArrowFile],
  ['pages-zstd.arrows', openArrowFile],
  ['dictionaries.arrows', openArrowFile],
])('a damaged %s gives every row it counts, or an error that names it', async (name, open) => {
  const original = goldenBytes(name);
  const property = fc.asyncProperty(editsOf(original.length), async (edits) => {
    const bytes = original.slice();
    for (const { at, value, count } of edits) bytes.fill(value, at, at + count);
    await readThrough(open, bytes).catch((error: unknown) => {
      if (!(error instanceof AppError && error.details.subject === 'fuzzed')) throw error;
    });
  });
  await fc.assert(property, { seed: 7, numRuns: RUNS, endOnFailure: true });
  // The decoder is as good as before, whatever it has been through.
  await expectCells(await open(countingSource(name, original)), goldenCells(name));
});
