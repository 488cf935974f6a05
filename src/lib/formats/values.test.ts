import { expect, test } from 'vitest';
import { countingSource, expectCells, fileOf, goldenBytes, goldenCells, TINY_SIZES } from '../../../testing/tables';
import { openTable } from '../dataset/open-table';
import { openParquetFile } from './parquet/open';

const PARQUET = ['types.parquet', 'pages-v1.parquet', 'pages-v2.parquet', 'pages-indexed.parquet'];
const ARROW = ['types.arrow', 'pages-lz4.arrow', 'pages-zstd.arrows', 'dictionaries.arrows'];

test.each([...PARQUET, ...ARROW])(
  "%s gives pyarrow's values, whatever it is called, and again in another worker",
  async (name) => {
    const table = await openTable({ files: [fileOf('data.txt', goldenBytes(name))], readOptions: {} });
    await expectCells(table, goldenCells(name));
    const { files, ...described } = table.describe();
    const reopened = await openTable({ files, ...structuredClone(described) });
    expect(reopened.status().complete).toBe(true);
    await expectCells(reopened, goldenCells(name));
  },
);

test.each(PARQUET)('%s gives them when it is read a few pages at a time', async (name) => {
  await expectCells(await openParquetFile(countingSource(name, goldenBytes(name)), {}, TINY_SIZES), goldenCells(name));
});
