import { expect, test } from 'vitest';
import { fileOf, goldenBytes, sourceOf } from '../../../testing/tables';
import { openTable } from '../dataset/open-table';
import { detectFormat } from './detect';

const open = (name: string, content: BlobPart) => openTable({ files: [fileOf(name, content)], readOptions: {} });
const POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 2500000\n`;

test.each<[string, BlobPart, string, RegExp]>([
  ['a.parquet', '', 'empty-file', /is empty/],
  ['a.parquet', POINTER, 'lfs-pointer', /Git LFS pointer, not the 2\.5 MB file.*git lfs pull/],
  ['a.jsonl', POINTER, 'lfs-pointer', /Git LFS pointer/],
  ['a.csv', '\ufeff\n<!DOCTYPE html><title>404 Not Found</title>', 'html-page', /HTML page \("404 Not Found"\)/],
  ['a.parquet', '<?xml version="1.0"?>\n<Error><Message>Access Denied</Message></Error>', 'html-page', /Access Denied/],
  ['a.parquet', 'Entry not found', 'unknown-format', /not a Parquet file.*"Entry not found"/],
  ['a.parquet', '{"error": "Invalid credentials"}', 'unknown-format', /not a Parquet file.*Invalid credentials/],
  ['a.parquet', '%PDF-1.7\n', 'unknown-format', /not a Parquet file.*PDF/],
  ['a.arrow', new Uint8Array(500).fill(1), 'unknown-format', /not an Arrow file/],
  ['a.parquet', 'PAR1', 'truncated', /truncated/],
  ['a.parquet', goldenBytes('pages-v1.parquet').slice(0, 5000), 'truncated', /truncated: it ends after 5 kB/],
  ['a.arrow', goldenBytes('pages-lz4.arrow').slice(0, 5000), 'truncated', /Arrow file is truncated/],
  ['a.arrow', goldenBytes('pages-zstd.arrows').slice(0, 1500), 'truncated', /Arrow file is truncated/],
  ['a.parquet', goldenBytes('encrypted.parquet'), 'encrypted', /encrypted/],
  ['a.parquet', goldenBytes('encrypted-columns.parquet'), 'encrypted', /encrypted/],
  [
    'a.parquet',
    goldenBytes('pages-v1.parquet').fill(0xff, -300, -8),
    'damaged',
    /footer: This Parquet file is damaged/,
  ],
])('%s is refused with its cause (%#)', async (name, content, code, message) => {
  await expect(open(name, content)).rejects.toMatchObject({
    details: { subject: name, code },
    message: expect.stringMatching(message),
  });
});

test('JSON Lines under the name of a Parquet file opens, with a warning', async () => {
  const { rowCount, warnings } = (await open('a.parquet', '{"a": 1}\n{"a": 2}\n')).status();
  expect({ rowCount, warnings }).toEqual({
    rowCount: 2,
    warnings: ['a.parquet is not a Parquet file, and was read as JSONL.'],
  });
});

test.each(['PAR1,PAR2\n1,2\n3,4\n', 'PARENT,CHILD\n1,2\n3,4\n', 'ARROW1,B\n1,2\n3,4\n'])(
  'a CSV file may start like a magic number',
  async (text) => {
    expect(await detectFormat(sourceOf('a.csv', text))).toBe('text');
  },
);
