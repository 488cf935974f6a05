import type { Bytes, ByteSource } from '../bytes/types';

export interface ByteRange {
  start: number;
  end: number;
}

/** Reading across a gap this small is cheaper than a second request. */
const MAX_GAP_BYTES = 2 ** 15;
/** Decoding starts when the first span has come, while the others are on their way. */
const SPAN_BYTES = 2 ** 23;
/** What lies beyond this is read when it is needed. */
const MAX_PREFETCH_BYTES = 2 ** 26;

export interface PrefetchingSource extends ByteSource {
  /** Starts to read these ranges, joining neighbours. Reads within them are served from memory until the result is called. */
  prefetch(ranges: readonly ByteRange[], signal?: AbortSignal): () => void;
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

export function withPrefetch(source: ByteSource): PrefetchingSource {
  const active = new Set<ByteRange & { bytes: Promise<Bytes | undefined> }>();
  return {
    name: source.name,
    size: source.size,
    get descriptor() {
      return source.descriptor;
    },
    async read(start, end, signal) {
      for (const span of active) {
        const bytes = start >= span.start && end <= span.end ? await span.bytes : undefined;
        signal?.throwIfAborted();
        if (bytes) return bytes.subarray(start - span.start, end - span.start);
      }
      return source.read(start, end, signal);
    },
    prefetch(ranges, signal) {
      // A span that fails, or whose reader was cancelled, is read again by whoever needs it.
      const spans = planSpans(ranges).map((span) => ({
        ...span,
        bytes: source.read(span.start, span.end, signal).catch(() => undefined),
      }));
      for (const span of spans) active.add(span);
      return () => spans.forEach((span) => active.delete(span));
    },
  };
}
