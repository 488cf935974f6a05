import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { ranged } from '../../../e2e/hub/context';
import { listen } from '../../../e2e/hub/listen';
import { cellsOf, expectCells, goldenBytes, goldenCells } from '../../../testing/tables';
import { openTable } from './open-table';

async function serve(name: string, content: Uint8Array) {
  const served = { byteCount: 0 };
  const site = await listen(({ headers }, response) => {
    const { status = 200, body = '', ...answer } = ranged(Buffer.from(content), headers.range, { ETag: '"one"' });
    served.byteCount += body.length;
    response.writeHead(status, answer.headers).end(body);
  });
  onTestFinished(site.close);
  const source = { kind: 'url', name, url: `${site.url}/${name}` } as const;
  return { served, open: () => openTable({ files: [{ path: name, source }], readOptions: {} }) };
}

test.each(['pages-v1.parquet', 'pages-v2.parquet', 'pages-indexed.parquet', 'pages-zstd.arrows', 'types.arrow'])(
  "%s gives pyarrow's values over HTTP",
  async (name) => {
    const { open } = await serve(name, goldenBytes(name));
    await expectCells(await open(), goldenCells(name));
  },
);

const texts = Array.from({ length: 20_000 }, (_, row) => `row ${row} é`.padEnd(1000, 'x'));
const jsonLines = Buffer.from(texts.map((text) => `${JSON.stringify({ text })}\n`).join(''));

test.each([
  ['rows.jsonl', jsonLines],
  ['rows.csv', Buffer.from(['text', ...texts].join('\r\n'))],
])('%s gives its first rows from a small part of it, and then all', async (name, content) => {
  const { open, served } = await serve(name, content);
  const table = await open();
  expect(cellsOf((await table.take([1])).batch)).toEqual({ text: [JSON.stringify(texts[1])] });
  expect(served.byteCount).toBeLessThan(content.length / 4);
  await expectCells(table, { text: texts.map((text) => JSON.stringify(text)) });
});

test('a compressed file is read over HTTP', async () => {
  const { open } = await serve('rows.jsonl.gz', gzipSync(jsonLines));
  await expectCells(await open(), { text: texts.map((text) => JSON.stringify(text)) });
});
