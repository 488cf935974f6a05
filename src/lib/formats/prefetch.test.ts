import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { blobSource } from '../bytes/blob';
import { type PrefetchingSource, withPrefetch } from './prefetch';

const SPAN = 2 ** 21;
const CONTENT = createHash('shake256', { outputLength: 8 * SPAN })
  .update('seed')
  .digest();
const open = () => withPrefetch(blobSource('data.bin', new Blob([CONTENT])));
const isSpan = (bytes, at) => CONTENT.subarray(at * SPAN, (at + 1) * SPAN).equals(bytes);
const prefetchSpan = (source, at) => source.prefetch([{ start: at * SPAN, end: (at + 1) * SPAN }]);

/** Reads every span but the first as a scan does, and gives the buffers that held them. */
async function scanRest(source: PrefetchingSource) {
  const buffers = new Set();
  for (let at = 1; at < 8; at++) {
    const release = prefetchSpan(source, at);
    await source.borrow(async (read) => {
      const bytes = await read(at * SPAN, (at + 1) * SPAN);
      expect(isSpan(bytes, at)).toBe(true);
      buffers.add(bytes.buffer);
    });
    release();
    await Promise.resolve();
  }
  return buffers;
}

test('a scan reads one span after another into the same memory', async () => {
  expect((await scanRest(open())).size).toBe(1);
});

test('bytes that were read, and not borrowed, are never overwritten', async () => {
  const source = open();
  const release = prefetchSpan(source, 0);
  const kept = await source.read(0, SPAN);
  release();
  await scanRest(source);
  expect(isSpan(kept, 0)).toBe(true);
});

test('a small read keeps its bytes, and leaves its span to the scan', async () => {
  const source = open();
  const release = prefetchSpan(source, 0);
  const header = await source.read(0, 100);
  const first = await source.borrow(async (read) => (await read(0, SPAN)).buffer);
  release();
  await Promise.resolve();
  expect(await scanRest(source)).toContain(first);
  expect(CONTENT.subarray(0, 100).equals(header)).toBe(true);
});

test('borrowed bytes outlive their prefetch, even if that is released twice', async () => {
  const source = open();
  const release = prefetchSpan(source, 0);
  await source.borrow(async (read) => {
    const borrowed = await read(0, SPAN);
    release();
    release();
    await scanRest(source);
    expect(isSpan(borrowed, 0)).toBe(true);
  });
});

test('a span that is released on its way is not reused before it has come', async () => {
  const source = open();
  prefetchSpan(source, 0)();
  expect((await scanRest(source)).size).toBeLessThanOrEqual(2);
});
