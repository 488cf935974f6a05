import type { Bytes, ByteSource } from '../bytes/types';
import { spareBuffers } from '../bytes/spare-buffers';

export interface ByteRange {
  start: number;
  end: number;
}

/** Reading across a gap this small is cheaper than a second request. */
const MAX_GAP_BYTES = 2 ** 15;
/** Decoding starts when the first span has come, while the others are on their way. */
const SPAN_BYTES = 2 ** 23;
/** A read of so little of a span, such as a page's header, gets a copy, and does not keep the span from being used again. */
const MAX_COPIED_SHARE = 1 / 16;
/** What lies beyond this is read when it is needed. */
const MAX_PREFETCH_BYTES = 2 ** 26;

export interface PrefetchingSource extends ByteSource {
  /** Starts to read these ranges, joining neighbours. Reads within them are served from memory until the result is called. */
  prefetch(ranges: readonly ByteRange[], signal?: AbortSignal): () => void;
  /** For work that keeps no view of what it reads, so that later spans can use the same memory. */
  borrow<Result>(work: (read: ByteSource['read']) => Promise<Result>): Promise<Result>;
}

function planSpans(ranges: readonly ByteRange[]): ByteRange[] {
  const spans: ByteRange[] = [];
  let byteCount = 0;
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    if (end <= start || byteCount + end - start > MAX_PREFETCH_BYTES) continue;
    byteCount += end - start;
    const last = spans.at(-1);
    if (last && start - last.end <= MAX_GAP_BYTES && end - last.start <= SPAN_BYTES) last.end = Math.max(last.end, end);
    else spans.push({ start, end });
  }
  return spans;
}

interface Span extends ByteRange {
  bytes: Promise<Bytes | undefined>;
  /** Its prefetch, and each read of it that has not been given back. With the last, its buffer becomes a spare. */
  holderCount: number;
}

/** As many as a partition has spans. They are apart from the batches' spares, because a batch may be kept. */
const spares = spareBuffers(4, SPAN_BYTES);

function letGo(span: Span): void {
  if (--span.holderCount === 0) void span.bytes.then((bytes) => bytes && spares.giveBack(bytes));
}

export function withPrefetch(source: ByteSource): PrefetchingSource {
  const active = new Set<Span>();

  async function read(start: number, end: number, signal?: AbortSignal, held?: Span[]): Promise<Bytes> {
    for (const span of active) {
      if (start < span.start || end > span.end) continue;
      span.holderCount++;
      held?.push(span);
      const bytes = (await span.bytes)?.subarray(start - span.start, end - span.start);
      const isCopied = !held && end - start <= (span.end - span.start) * MAX_COPIED_SHARE;
      const copy = isCopied ? bytes?.slice() : undefined;
      if (copy) letGo(span);
      signal?.throwIfAborted();
      if (bytes) return copy ?? bytes;
    }
    return source.read(start, end, signal);
  }

  return {
    name: source.name,
    size: source.size,
    get descriptor() {
      return source.descriptor;
    },
    read: (start, end, signal) => read(start, end, signal),
    async borrow(work) {
      const held: Span[] = [];
      const result = await work((start, end, signal) => read(start, end, signal, held));
      // Not after a failure, which can leave a part of the work still reading.
      held.forEach(letGo);
      return result;
    },
    prefetch(ranges, signal) {
      // A span that fails, or whose reader was cancelled, is read again by whoever needs it.
      const spans = planSpans(ranges).map((span) => ({
        ...span,
        bytes: source.read(span.start, span.end, signal, spares.take).catch(() => undefined),
        holderCount: 1,
      }));
      for (const span of spans) active.add(span);
      return () => spans.filter((span) => active.delete(span)).forEach(letGo);
    },
  };
}
