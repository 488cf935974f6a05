// The spare buffers that batches' values are written to.
import type { Data } from 'apache-arrow';
import { spareBuffers } from '../bytes/spare-buffers';

const forBatches = spareBuffers(4);

export const { take: spareBytes, keep: keepAsSpare } = forBatches;

export function copyToSpare(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  const copy = spareBytes(bytes.length);
  copy.set(bytes);
  return copy;
}

/** Takes back the values of an array that nobody reads any more, if they came from `spareBytes`. */
export function recycle(data: Data): void {
  if (data.values) forBatches.giveBack(data.values as Uint8Array);
  data.children.forEach(recycle);
}
