import { memoryBudgetBytes } from '../limits';
import { BLOCK_BYTES, planRequests } from './plan-requests';
import { spareBuffers } from './spare-buffers';
import type { Bytes, ByteSource } from './types';

/** A larger read is a scan's. It is not read again, and would only push footers and visible rows out of the cache. */
const MAX_CACHED_READ_BYTES = 2 * 2 ** 20;
/** For all the remote files of one worker: 16 to 64 MiB. */
const CACHE_BLOCKS = Math.floor(memoryBudgetBytes() / 64 / BLOCK_BYTES);

/** In order of use, the oldest first. */
const cache = new Map<string, Bytes>();
const responses = spareBuffers(2, MAX_CACHED_READ_BYTES);
let nextReaderId = 0;

function remember(key: string, bytes: Bytes): Bytes {
  cache.delete(key);
  cache.set(key, bytes);
  if (cache.size > CACHE_BLOCKS) cache.delete(cache.keys().next().value!);
  return bytes;
}

interface ReaderOptions {
  /** The file's first block, if that is at hand. */
  head?: Bytes;
  contentKey?: string;
}

interface Waiter {
  resolve: (bytes: Bytes) => void;
  reject: (error: unknown) => void;
}

/**
 * Puts a cache in front of `fetchRange`, and joins the reads made in one turn of the event loop into few requests.
 * A request is aborted once every read that waits for it is. Readers with equal `contentKey`s share their blocks.
 */
export function blockReader(
  size: number,
  fetchRange: ByteSource['read'],
  { head, contentKey }: ReaderOptions,
): ByteSource['read'] {
  const readerKey = contentKey ?? nextReaderId++;
  const keyOf = (block: number) => `${block}:${readerKey}`;
  const waiting = new Map<number, Set<Waiter>>();
  const inFlight = new Map<AbortController, number[]>();
  const queued = new Set<number>();
  if (head) remember(keyOf(0), head);

  async function fetchBlocks(blocks: number[]): Promise<void> {
    const controller = new AbortController();
    const start = blocks[0]! * BLOCK_BYTES;
    const end = Math.min(size, (blocks.at(-1)! + 1) * BLOCK_BYTES);
    inFlight.set(controller, blocks);
    try {
      const bytes = await fetchRange(start, end, controller.signal, responses.take);
      for (let offset = 0; offset < bytes.length; offset += BLOCK_BYTES) {
        const block = (start + offset) / BLOCK_BYTES;
        // A copy, so that a cached block does not keep its whole response alive.
        const content = remember(keyOf(block), bytes.slice(offset, offset + BLOCK_BYTES));
        for (const waiter of waiting.get(block) ?? []) waiter.resolve(content);
      }
      responses.giveBack(bytes);
    } catch (error) {
      if (controller.signal.aborted) return;
      for (const block of blocks) for (const waiter of waiting.get(block) ?? []) waiter.reject(error);
    }
    if (inFlight.delete(controller)) for (const block of blocks) waiting.delete(block);
  }

  function flush(): void {
    for (const blocks of planRequests(queued)) void fetchBlocks(blocks);
    queued.clear();
  }

  function wait(block: number, waiter: Waiter): void {
    if (!waiting.has(block)) {
      if (queued.size === 0) setTimeout(flush);
      queued.add(block);
      waiting.set(block, new Set());
    }
    waiting.get(block)!.add(waiter);
  }

  function dropUnwanted(): void {
    const unwanted = (block: number) => !waiting.get(block)?.size;
    for (const block of queued) if (unwanted(block) && queued.delete(block)) waiting.delete(block);
    for (const [controller, blocks] of inFlight) {
      if (!blocks.every(unwanted)) continue;
      inFlight.delete(controller);
      for (const block of blocks) waiting.delete(block);
      controller.abort();
    }
  }

  async function readBlocks(first: number, count: number, signal?: AbortSignal): Promise<Bytes[]> {
    const mine = new Map<number, Waiter>();
    const leave = () => {
      for (const [block, waiter] of mine) {
        waiting.get(block)?.delete(waiter);
        waiter.reject(signal?.reason);
      }
      dropUnwanted();
    };
    const readBlock = (block: number) =>
      new Promise<Bytes>((resolve, reject) => {
        const cached = cache.get(keyOf(block));
        if (cached) return resolve(remember(keyOf(block), cached));
        mine.set(block, { resolve, reject });
        wait(block, mine.get(block)!);
      });
    signal?.addEventListener('abort', leave);
    try {
      return await Promise.all(Array.from({ length: count }, (_, index) => readBlock(first + index)));
    } finally {
      signal?.removeEventListener('abort', leave);
    }
  }

  return async (start, wantedEnd, signal, allocate) => {
    signal?.throwIfAborted();
    const end = Math.min(wantedEnd, size);
    if (start >= end) return new Uint8Array();
    if (end - start > MAX_CACHED_READ_BYTES) return fetchRange(start, end, signal, allocate);
    const first = Math.floor(start / BLOCK_BYTES);
    const blocks = await readBlocks(first, Math.ceil(end / BLOCK_BYTES) - first, signal);
    const bytes = allocate?.(end - start) ?? new Uint8Array(end - start);
    blocks.forEach((block, index) => {
      const offset = (first + index) * BLOCK_BYTES - start;
      bytes.set(block.subarray(Math.max(0, -offset), bytes.length - offset), Math.max(0, offset));
    });
    return bytes;
  };
}
