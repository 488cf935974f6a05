import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { readTextFile, scanAll, textSource } from '../../../../testing/text-files';
import { columnReader } from '../../table/read-values';
import { openTextFile } from './open';

const numbered = (count: number) =>
  Array.from({ length: count }, (_, id) => `{"id": ${id}, "text": "row ${id} é"}\n`).join('');

/** A zstd frame with a 128 kB window, of stored blocks and of runs of one byte. */
function zstdFrame(blocks: (string | { byte: number; count: number })[]): Buffer {
  const parts = blocks.map((block, index) => {
    const stored = typeof block === 'string';
    const header = Buffer.alloc(3);
    header.writeUIntLE(
      (stored ? block.length : block.count) * 8 + (stored ? 0 : 2) + Number(index === blocks.length - 1),
      0,
      3,
    );
    return Buffer.concat([header, stored ? Buffer.from(block) : Buffer.of(block.byte)]);
  });
  return Buffer.concat([Buffer.of(0x28, 0xb5, 0x2f, 0xfd, 0, 7 << 3), ...parts]);
}

describe('plain text', () => {
  const content = 'One, two\r\nthree\r\n\r\n \r\nfour';
  test.each([
    [undefined, ['One, two', 'three', '', ' ', 'four']],
    ['paragraph', ['One, two\nthree', 'four']],
    ['file', ['One, two\nthree\n\n \nfour']],
  ] as const)('by %s', async (rowUnit, texts) => {
    expect((await readTextFile('a.txt', content, { rowUnit })).rows.flat()).toEqual(texts);
  });

  test.each([
    '[INFO] up\n[WARN] down\n',
    '[1] Smith\n[2] Jones\n',
    'Yes, sir\nNo, madam\n',
    '{x} is a set\n',
    'PAR1 is a gene\n',
    'GIF89a is a format\n',
    `${'x'.repeat(256)}mustard\n`,
    '1\n2\n',
    'a = 1;\nb = 2;\n',
  ])('is not mistaken for another format: %j', async (text) =>
    expect((await readTextFile('a.txt', text)).rows.flat()).toEqual(text.trimEnd().split('\n')),
  );
});

describe('streaming', () => {
  const content = numbered(100_000);

  test('gives the first rows from the head of the file, and any row once it is indexed', async () => {
    const source = textSource('a', content);
    let furthest = 0;
    const table = await openTextFile({ ...source, read: (start, end) => source.read(start, (furthest = end)) });
    expect(columnReader((await table.take([0])).batch, 'text')(0)).toBe('row 0 é');
    expect(furthest).toBeLessThan(source.size / 10);
    expect(table.status().complete).toBe(false);

    await table.index();
    const { batch } = await table.take([99_999, 3, 50_000, 3], { columns: ['id'] });
    expect([0, 1, 2, 3].map(columnReader(batch, 'id'))).toEqual([99_999n, 3n, 50_000n, 3n]);
  });

  test.each([false, true])('goes on after a failed read (gzip: %s)', async (zipped) => {
    const source = textSource('a', zipped ? gzipSync(content, { level: 0 }) : content);
    let reads = 0;
    const read: typeof source.read = (start, end) =>
      ++reads === 4 ? Promise.reject(new Error('offline')) : source.read(start, end);
    const table = await openTextFile({ ...source, read });
    await expect(table.index()).rejects.toThrow('offline');
    await table.index();
    const { rows } = await scanAll(table);
    expect([rows.length, rows.every((row, id) => row[0] === BigInt(id))]).toEqual([100_000, true]);
  });
});

describe('compression', () => {
  test('reads gzip of several members, cut anywhere', async () => {
    const bytes = Buffer.from(numbered(50));
    const { rows } = await readTextFile(
      'a',
      Buffer.concat([bytes.subarray(0, 27), bytes.subarray(0, 0), bytes.subarray(27)].map((part) => gzipSync(part))),
    );
    expect([rows.length, rows[0], rows[49]]).toEqual([50, [0n, 'row 0 é'], [49n, 'row 49 é']]);
  });

  test('reads zstd of several frames, with skippable ones', async () => {
    const skippable = Buffer.of(0x50, 0x2a, 0x4d, 0x18, 1, 0, 0, 0, 9);
    const frames = [skippable, zstdFrame(['a,b\n', { byte: 0x78, count: 3 }]), zstdFrame([',1\n'])];
    expect((await readTextFile('a', Buffer.concat(frames))).rows).toEqual([['xxx', 1n]]);
  });

  test('refuses a cut or changed file', async () => {
    const stored = gzipSync(numbered(50), { level: 0 });
    for (const cut of [1, 8, 100])
      await expect(readTextFile('a.gz', stored.subarray(0, -cut))).rejects.toThrow(
        /^a\.gz: The gzip data is cut short/,
      );
    await expect(readTextFile('a.gz', stored.with(40, 0x21))).rejects.toThrow('checksum');
    await expect(readTextFile('a.zst', zstdFrame(['a,b\n1,2\n']).subarray(0, -2))).rejects.toThrow(
      'ends inside a frame',
    );
  });

  test('keeps the rows before the cut in a long file', async () => {
    const { rows, faults } = await readTextFile('a.gz', gzipSync(numbered(100_000)).subarray(0, -1000));
    expect(rows.length).toBeGreaterThan(90_000);
    expect(Array.from(faults)).toEqual([
      [rows.length - 1, expect.stringMatching(/from line \d+: The gzip data is cut short/)],
    ]);
  });
});

describe('refusals', () => {
  const names = Array.from({ length: 20_001 }, (_, index) => `c${index}`);
  test.each<[string, string | Uint8Array, RegExp]>([
    ['a.jsonl', '', /empty/],
    ['a.csv', '\ufeff \r\n', /empty/],
    ['a.gz', gzipSync(''), /empty/],
    ['a.json', '// note\n[{\n"a": 1}]', /starts with “\/\/”/],
    ['a.json', '[]', /no rows/],
    ['a.jsonl', 'not json\nat all\n', /No row could be read.*line 1: Invalid JSON/],
    ['a.csv', Buffer.from('\x89PNG\r\n', 'latin1'), /an image/],
    ['a.gz', gzipSync('PAR1\x15'), /compressed Parquet/],
    ['a.txt', Uint8Array.from({ length: 999 }, (_, index) => index * 7), /binary file/],
    ['a.json', '['.repeat(300) + ']'.repeat(300), /nested more than 200/],
    ['a.csv.gz', gzipSync(`${names.join()}\n${names.join()}\n`), /20,000 columns/],
    ['a.jsonl', `{${names.map((name) => `"${name}":1`).join()}}`, /20,000 columns/],
    ['a.zst', zstdFrame(Array.from({ length: 100_000 }, () => ({ byte: 0x61, count: 2 ** 17 }))), /limit of 256 MB/],
  ])('names %s and the cause (%#)', async (name, content, cause) => {
    await expect(readTextFile(name, content)).rejects.toThrow(new RegExp(`^${name}.*${cause.source}`));
  });
});
