/** Distinct words, and how often each was seen. */
export interface WordList {
  bytes: Uint8Array<ArrayBuffer>;
  /** Word `i` is `bytes[offsets[i], offsets[i + 1])`. */
  offsets: Uint32Array<ArrayBuffer>;
  /** Exact up to 2^53. */
  counts: Float64Array<ArrayBuffer>;
}
