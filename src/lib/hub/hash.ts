import { createSHA1, createSHA256, type IHasher } from 'hash-wasm';

const SLICE_BYTES = 4 * 2 ** 20;

/** By slices, since the browser's own digest needs the whole file in memory. */
async function digest(hasher: IHasher, blob: Blob, signal?: AbortSignal): Promise<string> {
  for (let start = 0; start < blob.size; start += SLICE_BYTES) {
    hasher.update(new Uint8Array(await blob.slice(start, start + SLICE_BYTES).arrayBuffer()));
    signal?.throwIfAborted();
  }
  return hasher.digest('hex');
}

/** What LFS knows a file by. */
export async function sha256(blob: Blob, signal?: AbortSignal): Promise<string> {
  return digest(await createSHA256(), blob, signal);
}

/** What git knows a file by. */
export async function gitBlobId(blob: Blob, signal?: AbortSignal): Promise<string> {
  return digest(await createSHA1(), new Blob([`blob ${blob.size}\0`, blob]), signal);
}
