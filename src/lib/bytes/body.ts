import { concatBytes } from './concat';
import { spareBuffers } from './spare-buffers';
import type { Bytes } from './types';

/** A server that sends nothing for this long, before its answer or in the middle of it, counts as a lost connection. */
export const SILENCE_MS = 60_000;

const SCRATCH_BYTES = 2 ** 19;
/** Those of readers that have finished. */
const scratches = spareBuffers(4, SCRATCH_BYTES);

type ChunkReader = Pick<ReadableStreamDefaultReader<Bytes>, 'read' | 'cancel'>;

/** Reads each chunk into the buffer of the last, since new ones cost a scan a tenth of its time in page faults. */
function reusingReader(body: ReadableStream<Bytes>): ChunkReader {
  let reader: ReadableStreamBYOBReader;
  try {
    reader = body.getReader({ mode: 'byob' });
  } catch {
    // WebKit's bodies are not byte streams.
    return body.getReader();
  }
  let scratch = scratches.take(SCRATCH_BYTES).buffer;
  return {
    cancel: () => reader.cancel(),
    async read() {
      const result = await reader.read(new Uint8Array(scratch));
      if (result.value) scratch = result.value.buffer;
      if (result.value && result.done) scratches.keep(scratch);
      return result;
    },
  };
}

/** A stall fails with a TypeError, as fetch reports any other loss of the connection. */
async function* chunksOf(reader: ChunkReader): AsyncGenerator<Bytes> {
  let stalled = false;
  // Cancelling ends the read that is waiting.
  const stop = () => void reader.cancel().catch(() => {});
  const giveUp = () => {
    stalled = true;
    stop();
  };
  try {
    for (;;) {
      const timer = setTimeout(giveUp, SILENCE_MS);
      const { done, value } = await reader.read().finally(() => clearTimeout(timer));
      if (stalled) throw new TypeError('The answer stalled');
      if (done) return;
      yield value;
    }
  } finally {
    stop();
  }
}

/** A response's body as it arrives. */
export async function* bodyChunks({ body }: Response): AsyncGenerator<Bytes> {
  if (body) yield* chunksOf(body.getReader());
}

/** The same for any stream. Each chunk is valid until the next is asked for. */
export const borrowedChunks = (body: ReadableStream<Bytes>): AsyncGenerator<Bytes> => chunksOf(reusingReader(body));

/** Fills `bytes`, or their beginning, with a body. Gives its length, or Infinity if it does not fit. */
export async function readInto(body: ReadableStream<Bytes> | null, bytes: Bytes): Promise<number> {
  let filled = 0;
  for await (const chunk of body ? borrowedChunks(body) : []) {
    if (filled + chunk.length > bytes.length) return Infinity;
    bytes.set(chunk, filled);
    filled += chunk.length;
  }
  return filled;
}

export async function bodyBytes(response: Response): Promise<Bytes> {
  const chunks: Bytes[] = [];
  for await (const chunk of bodyChunks(response)) chunks.push(chunk);
  // A chunk can be a view of a larger buffer, which is not ours to pass on.
  return chunks.length === 1 ? chunks[0]!.slice() : concatBytes(chunks);
}
