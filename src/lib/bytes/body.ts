import { concatBytes } from './concat';
import type { Bytes } from './types';

/** A server that sends nothing for this long, before its answer or in the middle of it, counts as a lost connection. */
export const SILENCE_MS = 60_000;

/** A response's body as it arrives. A stall fails with a TypeError, as fetch reports any other loss of the connection. */
export async function* bodyChunks({ body }: Response): AsyncGenerator<Bytes> {
  if (!body) return;
  const reader = body.getReader();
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

export async function bodyBytes(response: Response): Promise<Bytes> {
  const chunks: Bytes[] = [];
  for await (const chunk of bodyChunks(response)) chunks.push(chunk);
  // A chunk can be a view of a larger buffer, which is not ours to pass on.
  return chunks.length === 1 ? chunks[0]!.slice() : concatBytes(chunks);
}
