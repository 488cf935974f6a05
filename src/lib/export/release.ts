/**
 * Frees the whole buffer behind `bytes` now, where the engine can. The collector lets tens of megabytes of buffers pile
 * up first. It is no help for a buffer that came from another thread, which the browser holds too.
 */
export function release(bytes: Uint8Array): void {
  (bytes.buffer as Partial<ArrayBuffer>).transfer?.(0);
}
