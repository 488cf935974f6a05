import type { Tokenizer } from '../tokenizer/types';
import { spansByLength, toBytes } from './spans-by-length';

export function sharedPrefixLength(a: Uint32Array, b: Uint32Array): number {
  const most = Math.min(a.length, b.length);
  let length = 0;
  while (length < most && a[length] === b[length]) length++;
  return length;
}

/** The first token that ends after this byte. */
function tokenFrom(offsets: Uint32Array, byte: number): number {
  let [low, high] = [0, offsets.length / 2];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (offsets[2 * middle + 1]! > byte) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** As `return_assistant_tokens_mask` does it, down to what it does where no token covers a character. */
function taggedSpans(offsets: Uint32Array, bytes: number[]): number[] {
  const covering = (byte: number) =>
    offsets[2 * tokenFrom(offsets, byte)]! <= byte ? tokenFrom(offsets, byte) : undefined;
  const spans: number[] = [];
  for (let at = 0; at < bytes.length; at += 2) {
    const [first, last] = [covering(bytes[at]!), covering(bytes[at + 1]! - 1)];
    if (first === undefined) break;
    spans.push(first, last ? last + 1 : offsets.length / 2);
  }
  return spans;
}

/** Every token that has a byte in a span. */
function overlappingSpans(offsets: Uint32Array, bytes: number[]): number[] {
  return bytes.map((byte, at) => {
    let token = tokenFrom(offsets, byte);
    if (at % 2 === 1) while (offsets[2 * token]! < byte) token++;
    return token;
  });
}

/** For an engine without offsets: a position is known if the text before it encodes to the start of the whole. */
function spansByPrefix(
  tokenizer: Tokenizer,
  text: string,
  ids: Uint32Array,
  positions: number[],
): number[] | undefined {
  const prefixes = positions.map(
    (position) => tokenizer.encode(text.slice(0, position), { addSpecialTokens: false }).ids,
  );
  const aligned = prefixes.every((prefix) => sharedPrefixLength(prefix, ids) === prefix.length);
  return aligned ? prefixes.map((prefix) => prefix.length) : undefined;
}

/** In order, apart and not empty. */
export function tidy(found: number[]): number[] {
  const apart: number[] = [];
  for (let at = 0; at < found.length; at += 2) {
    const start = Math.max(found[at]!, apart.at(-1) ?? 0);
    if (start < found[at + 1]!) apart.push(start, found[at + 1]!);
  }
  return apart;
}

export interface EncodedTurns {
  /** Valid until the next call. */
  ids: Uint32Array;
  /** As spans of tokens. Undefined where they cannot be told. */
  turns: number[] | undefined;
  /** Some turn starts inside a token. The model then never sees its prompt end as it will when it is used. */
  fused: boolean;
}

/** Encodes a conversation, whose `spans` are in UTF-16 units. */
export function encodeTurns(
  tokenizer: Tokenizer,
  text: string,
  { spans, tagged }: { spans: number[]; tagged: boolean },
): EncodedTurns {
  const { bytes, positions } = toBytes(text, spans);
  const quick = spansByLength(tokenizer, bytes, positions);
  if (quick) return { ids: quick.ids, turns: tidy(quick.spans.indexes), fused: quick.spans.fused };
  const { ids, offsets } = tokenizer.encode(bytes, { addSpecialTokens: false });
  if (!offsets) {
    const found = spansByPrefix(tokenizer, text, ids, spans);
    return { ids, turns: found && tidy(found), fused: false };
  }
  const fused = positions.some((byte, at) => at % 2 === 0 && offsets[2 * tokenFrom(offsets, byte)]! < byte);
  return { ids, turns: tidy((tagged ? taggedSpans : overlappingSpans)(offsets, positions)), fused };
}
