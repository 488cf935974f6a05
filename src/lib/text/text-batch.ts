/** Many texts as UTF-8, laid out as Arrow does, so that a column reaches WASM without becoming JavaScript strings. */
export interface TextBatch {
  bytes: Uint8Array;
  /** Text `i` is `bytes[offsets[i], offsets[i + 1])`. The first offset need not be 0. */
  offsets: Int32Array;
}

const encoder = new TextEncoder();
// A leading U+FEFF is part of a text, not a byte order mark.
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export const encodeUtf8 = (text: string): Uint8Array<ArrayBuffer> => encoder.encode(text);
export const decodeUtf8 = (bytes: Uint8Array): string => decoder.decode(bytes);

export const textCount = (batch: TextBatch): number => batch.offsets.length - 1;

export function textBytesAt({ bytes, offsets }: TextBatch, index: number): Uint8Array {
  return bytes.subarray(offsets[index], offsets[index + 1]);
}

export function toTextBatch(texts: readonly (string | Uint8Array)[]): TextBatch {
  const parts = texts.map((text) => (typeof text === 'string' ? encodeUtf8(text) : text));
  const offsets = new Int32Array(parts.length + 1);
  for (const [index, part] of parts.entries()) offsets[index + 1] = offsets[index]! + part.length;
  const bytes = new Uint8Array(offsets[parts.length]!);
  for (const [index, part] of parts.entries()) bytes.set(part, offsets[index]);
  return { bytes, offsets };
}
