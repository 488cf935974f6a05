import fc from 'fast-check';
import { parquetMetadata, readOffsetIndex } from 'hyparquet';
import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import { describe, expect, test, vi } from 'vitest';
import {
  cellsOf,
  countingSource,
  expectCells,
  goldenBytes,
  goldenCells,
  scanAll,
  STREAMED_SIZES,
  TINY_SIZES,
} from '../../../../testing/tables';
import { loadParquetDecoder } from '../../../wasm/parquet-decoder';
import type { ColumnStatistics } from '../../table/types';
import {
  CODEC,
  CODEC_NAMES,
  DICTIONARY_PAGE,
  ELEMENT,
  ENCODING,
  PAGE,
  PAGE_TYPE,
  PAGE_V1,
  PHYSICAL,
  REPETITION,
} from './format';
import { buildMiniFile } from './mini-file';
import { openParquetFile } from './open';
import { splitPages } from './page-header';
import { READ_SIZES } from './sizes';
import { i32, joinParts, struct, text } from './thrift-write';

const open = (bytes: Uint8Array<ArrayBuffer>, sizes = TINY_SIZES) =>
  openParquetFile(countingSource('a.parquet', bytes), {}, sizes);
const element = (name: string, fields: Record<number, number>) =>
  joinParts(
    struct({
      ...Object.fromEntries(Object.entries(fields).map(([id, value]) => [id, i32(value)])),
      [ELEMENT.name]: text(name),
    }).parts,
  );

function plainPage(
  valueCount: number,
  body: Uint8Array,
  uncompressedBytes = body.length,
  encoding: number = ENCODING.plain,
): Uint8Array {
  const levels = { [PAGE_V1.definitionEncoding]: i32(ENCODING.rle), [PAGE_V1.repetitionEncoding]: i32(ENCODING.rle) };
  const data = struct({ [PAGE_V1.valueCount]: i32(valueCount), [PAGE_V1.encoding]: i32(encoding), ...levels });
  const sizes = { [PAGE.uncompressedBytes]: i32(uncompressedBytes), [PAGE.compressedBytes]: i32(body.length) };
  return joinParts([...struct({ [PAGE.type]: i32(PAGE_TYPE.v1), ...sizes, [PAGE.v1]: data }).parts, body]);
}

function intFile(
  repetition: number,
  rowCount: number,
  pages: Uint8Array[],
  codec: number = CODEC.none,
): Uint8Array<ArrayBuffer> {
  const elements = [element('n', { [ELEMENT.type]: PHYSICAL.int32, [ELEMENT.repetition]: repetition })];
  const chunks = [{ physicalType: PHYSICAL.int32, codec, pages }];
  return new Uint8Array(buildMiniFile({ columnCount: 1, elements, rowGroup: { rowCount, chunks } }));
}

describe('page slicing', () => {
  test('a list may start in one page and end several later, as older writers allow', async () => {
    const lengths = fc.array(fc.nat(9), { minLength: 1, maxLength: 25 });
    const property = fc.asyncProperty(
      lengths,
      fc.integer({ min: 1, max: 7 }),
      fc.constantFrom(Infinity, 0, 30),
      async (listLengths, perPage, largePageBytes) => {
        const lists = listLengths.map((length, row) => Array.from({ length }, (_, at) => 100 * row + at));
        const slots = lists.flatMap((list) =>
          list.length === 0
            ? [{ repetition: 0, value: -1 }]
            : list.map((value, at) => ({ repetition: Math.min(at, 1), value })),
        );
        const runs = (levels: number[]) => [2 * levels.length, 0, 0, 0, ...levels.flatMap((level) => [2, level])];
        const pages = Array.from({ length: Math.ceil(slots.length / perPage) }, (_, at) => {
          const own = slots.slice(at * perPage, (at + 1) * perPage);
          const values = Int32Array.from(
            own.filter(({ value }) => value >= 0),
            ({ value }) => value,
          );
          const levels = [
            runs(own.map(({ repetition }) => repetition)),
            runs(own.map(({ value }) => Number(value >= 0))),
          ];
          return plainPage(own.length, joinParts([...levels, new Uint8Array(values.buffer)]));
        });
        const table = await open(intFile(REPETITION.repeated, lists.length, pages), {
          ...TINY_SIZES,
          largePageBytes,
          scanPieceBytes: 20,
          partitionBytes: 150,
        });
        await expectCells(table, { n: lists.map((list) => JSON.stringify(list)) });
      },
    );
    await fc.assert(property, { seed: 3, numRuns: 40 });
  });

  const [pageCount, perPage] = [300, 10_000];
  const pages = Array.from({ length: pageCount }, (_, at) =>
    plainPage(perPage, new Uint8Array(new Int32Array(perPage).fill(at).buffer)),
  );

  test('the first rows of a large row group without an index cost a small part of it', async () => {
    const source = countingSource('a.parquet', intFile(REPETITION.required, pageCount * perPage, pages));
    const table = await openParquetFile(source);
    expect(cellsOf((await table.take([0, 1])).batch)).toEqual({ n: ['0', '0'] });
    expect(source.byteCount).toBeLessThan(source.size / 50);

    await table.take([pageCount * perPage - 1]);
    source.byteCount = 0;
    expect(cellsOf((await table.take([1_234_567])).batch)).toEqual({ n: ['123'] });
    expect(source.byteCount, 'the walk is kept').toBe(pages[123]!.length);
    expect(table.partitions().length).toBeGreaterThan(2);
  });

  test('a scan of half of it reads it once, and walks in memory', async () => {
    const source = countingSource('a.parquet', intFile(REPETITION.required, pageCount * perPage, pages));
    const table = await openParquetFile(source);
    const read = vi.spyOn(source, 'read');
    const values = [];
    for await (const { batch } of table.scan({ rowStart: 1_500_000, rowEnd: 3_000_000, byteCount: 0 }))
      values.push(batch.getChildAt(0).toArray());
    const all = Int32Array.from(values.flatMap((part) => Array.from(part)));
    expect([all.length, all.every((value, at) => value === 150 + Math.floor(at / perPage))]).toEqual([1_500_000, true]);
    expect(read).toHaveBeenCalledTimes(1);
  });

  test('over HTTP, the walk to its last row reads ahead, and takes few requests', async () => {
    const source = countingSource('a.parquet', intFile(REPETITION.required, pageCount * perPage, pages));
    const read = vi.fn<typeof source.read>((start, end) => source.read(start, end));
    const table = await openParquetFile({ ...source, read, descriptor: { kind: 'url', name: 'a.parquet', url: '' } });
    expect(cellsOf((await table.take([pageCount * perPage - 1])).batch)).toEqual({ n: ['299'] });
    expect(read.mock.calls.length).toBeLessThan(pageCount / 10);
  });

  test.each(['v1', 'v2', 'indexed'])(
    'pages-%s.parquet has the same values when its pages are streamed',
    async (name) => {
      await expectCells(await open(goldenBytes(`pages-${name}.parquet`), STREAMED_SIZES), goldenCells('pages'));
    },
  );

  test('a cancelled read leaves the others, and the next one, to finish', async () => {
    const table = await open(goldenBytes('pages-v1.parquet'));
    const controller = new AbortController();
    const [cancelled, other] = [
      table.take([299], { signal: controller.signal }),
      table.take([298], { columns: ['id'] }),
    ];
    controller.abort();
    await expect(cancelled).rejects.toMatchObject({ name: 'AbortError' });
    expect(cellsOf((await other).batch)).toEqual({ id: ['298'] });
    await expectCells(table, goldenCells('pages'));
  });
});

describe.each([
  ['whole chunks', READ_SIZES],
  ['single pages', TINY_SIZES],
  ['streamed pages', STREAMED_SIZES],
])('damage, reading %s', (_, sizes) => {
  /** Where the fourth page of a leaf is, by way of hyparquet's reading of the footer. */
  function fourthPage(bytes: Uint8Array<ArrayBuffer>, leaf: number) {
    const chunk = parquetMetadata(bytes.buffer).row_groups[0]!.columns[leaf]!.meta_data!;
    const first = Number(chunk.dictionary_page_offset ?? chunk.data_page_offset);
    const { header, body } = splitPages(bytes.subarray(first, first + Number(chunk.total_compressed_size)))[3]!;
    return {
      start: body.byteOffset - header.headerBytes,
      bodyStart: body.byteOffset,
      end: body.byteOffset + body.length,
    };
  }

  test.each([
    ['pages-v1.parquet', 'text', 1, 'body'],
    ['pages-v1.parquet', 'text', 1, 'header'],
    ['pages-v1.parquet', 'tokens', 4, 'body'],
    ['pages-v1.parquet', 'tokens', 4, 'header'],
    ['pages-v2.parquet', 'tokens', 4, 'body'],
    ['pages-indexed.parquet', 'text', 1, 'header'],
    ['pages-indexed.parquet', 'text', 1, 'bit'],
  ])('%s, column %s (leaf %i), a bad %s: only the rows of that page are marked', async (name, column, leaf, part) => {
    const bytes = goldenBytes(name);
    const page = fourthPage(bytes, leaf);
    if (part === 'bit') bytes[page.end - 1]! ^= 1;
    else bytes.fill(0xff, part === 'body' ? page.bodyStart : page.start, page.end);

    const table = await open(bytes, sizes);
    const { cells, faults } = await scanAll(table);
    const marked = new Set(faults.map((fault) => fault.index));
    expect(marked.size).toBeGreaterThan(0);
    expect(marked.size).toBeLessThan(120);
    expect(marked.has(299)).toBe(false);
    const place = `a.parquet, row group 0, column ${column}: The page at byte ${page.start.toLocaleString('en-US')} cannot be read: `;
    for (const fault of faults) expect(fault).toMatchObject({ column, message: expect.stringContaining(place) });
    const expected = goldenCells('pages');
    expect(cells).toEqual({
      ...expected,
      [column]: expected[column]!.map((cell, row) => (marked.has(row) ? 'null' : cell)),
    });
    expect((await table.take([299, faults[0]!.index])).faults).toEqual([{ ...faults[0], index: 1 }]);
  });

  test('a page index that does not add up is ignored', async () => {
    const bytes = goldenBytes('pages-indexed.parquet');
    const { offset_index_offset: start, offset_index_length: length } = parquetMetadata(bytes.buffer).row_groups[0]!
      .columns[1]!;
    expect(
      readOffsetIndex({ view: new DataView(bytes.buffer), offset: Number(start) }).page_locations.length,
    ).toBeGreaterThan(4);
    bytes[Number(start) + (length! >> 1)]! += 2;
    await expectCells(await open(bytes, sizes), goldenCells('pages'));
  });
});

test('an INT96 timestamp that nanoseconds cannot hold is marked, not wrapped around', async () => {
  expect(await scanAll(await open(goldenBytes('int96.parquet')))).toEqual({
    cells: { when: ['"2024-05-06T07:08:09.123456000"', 'null', 'null'] },
    faults: [
      { index: 1, column: 'when', message: expect.stringContaining('"9999-12-31T00:00:00.000" is outside the range') },
    ],
  });
});

describe('statistics', () => {
  test('give only bounds that can be relied on', async () => {
    const seen: ReadonlyMap<string, ColumnStatistics>[] = [];
    const table = await open(goldenBytes('statistics.parquet'));
    const { cells } = await scanAll(table, {
      columns: ['unsigned'],
      skip: (statistics) => seen.push(statistics) === 1,
    });
    expect(cells).toEqual({ unsigned: ['7', '8'] });
    const counts = { nullCount: 0, rowCount: 2 };
    expect(seen.map((statistics) => Object.fromEntries(statistics))).toEqual([
      {
        signed: { min: -5n, max: 3n, ...counts },
        unsigned: { min: 1n, max: 2n ** 32n - 1n, ...counts },
        float: { min: 1.5, max: 1.5, ...counts },
        text: { min: 'apple', max: 'éclair', ...counts },
        when: counts,
      },
      {
        signed: { min: 2n ** 63n - 1n, max: 2n ** 63n - 1n, nullCount: 1, rowCount: 2 },
        unsigned: { min: 7n, max: 8n, ...counts },
        float: counts,
        text: counts,
        when: { nullCount: 2, rowCount: 2 },
      },
    ]);
  });
});

describe('limits', () => {
  const leaf = element('n', { [ELEMENT.type]: PHYSICAL.int32, [ELEMENT.repetition]: REPETITION.optional });
  const group = element('g', { [ELEMENT.childCount]: 1, [ELEMENT.repetition]: REPETITION.optional });
  const schemaOnly = (columnCount: number, elements: Uint8Array[]) =>
    open(new Uint8Array(buildMiniFile({ columnCount, elements })));
  const nested = (depth: number) => schemaOnly(1, [...Array.from({ length: depth }, () => group), leaf]);
  const wide = (count: number) =>
    schemaOnly(
      count,
      Array.from({ length: count }, () => leaf),
    );

  test('20,000 columns', async () => {
    expect(new Set((await wide(20_000)).status().schema.names).size).toBe(20_000);
    await expect(wide(20_001)).rejects.toThrow('a.parquet: There are 20,001 columns, and the limit is 20,000.');
  });

  test('nesting of 200', async () => {
    expect((await nested(200)).status().schema.names).toEqual(['g']);
    await expect(nested(201)).rejects.toThrow('a.parquet: A column is nested more than 200 deep.');
  });

  test.each([
    [1, 2 ** 28 + 1, 'it holds 268 MB in 1 record, and the limit is 256 MB a record'],
    [9, 2 ** 30 + 1, 'it holds 1.07 GB, and the limit is 1 GiB a page'],
  ])('a page of %i rows that would decompress to %i bytes', async (rowCount, byteCount, reason) => {
    const table = await open(
      intFile(REPETITION.required, rowCount, [plainPage(rowCount, new Uint8Array(4), byteCount)]),
    );
    expect((await table.take([0])).faults[0]!.message).toContain(reason);
  });

  test.each([
    ['gzip', (bytes) => gzipSync(bytes, { level: 1 })],
    ['Brotli', (bytes) => brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } })],
  ])('a %s page that declares 4 bytes and holds 300 MB is stopped early', async (codec, compress) => {
    const page = plainPage(1, compress(new Uint8Array(300e6)), 4);
    const table = await open(intFile(REPETITION.required, 1, [page], CODEC_NAMES.indexOf(codec)));
    expect((await table.take([0])).faults[0]!.message).toContain('does not decompress to the 4 B that it declares');
    expect((await loadParquetDecoder()).peakMemoryBytes()).toBeLessThan(256e6);
  });

  test('small honest pages may still expand through their dictionary', async () => {
    const [rowCount, valueBytes] = [63, 3e6];
    const entry = new Uint8Array(4 + valueBytes).fill(7);
    new DataView(entry.buffer).setUint32(0, valueBytes, true);
    const dictionary = struct({
      [PAGE.type]: i32(PAGE_TYPE.dictionary),
      [PAGE.uncompressedBytes]: i32(entry.length),
      [PAGE.compressedBytes]: i32(entry.length),
      [PAGE.dictionary]: struct({ [DICTIONARY_PAGE.entryCount]: i32(1), 2: i32(ENCODING.plain) }),
    });
    // One bit an index, and a run of zeros.
    const indices = plainPage(rowCount, Uint8Array.of(1, 2 * rowCount, 0), 3, ENCODING.rleDictionary);
    const fields = { [ELEMENT.type]: PHYSICAL.byteArray, [ELEMENT.repetition]: REPETITION.required };
    const pages = [joinParts([...dictionary.parts, entry]), indices];
    const chunks = [{ physicalType: PHYSICAL.byteArray, codec: CODEC.none, pages }];
    const file = buildMiniFile({ columnCount: 1, elements: [element('b', fields)], rowGroup: { rowCount, chunks } });
    const table = await open(file.slice(), READ_SIZES);
    const { batch, faults } = await table.take(Array.from({ length: rowCount }, (_, row) => row));
    expect(faults).toEqual([]);
    expect(Buffer.compare(batch.getChildAt(0)!.get(rowCount - 1), entry.subarray(4))).toBe(0);
    expect((await loadParquetDecoder()).peakMemoryBytes()).toBeGreaterThan(192 * 2 ** 20);
  });

  test('2^32 rows', async () => {
    await expect(open(intFile(REPETITION.required, 2 ** 32, []))).rejects.toThrow('more than 4,294,967,295 rows');
  });
});
