// Puts a chat's contents into a stencil, as bytes. Few contents have to become strings for that.
import { decodeUtf8, encodeUtf8, type TextBatch, textBytesAt } from '../bytes/text-batch';
import { CR, LF, SPACE, TAB } from '../formats/text/bytes';
import type { Stencil } from '../text/chat/stencil';
import { type Gap, STRIPPED } from '../text/jinja/gaps';
import { strip } from '../text/jinja/strings';

/** A longer chat is rendered. */
const MAX_FILLED_BYTES = 2 ** 20;
const scratch = new Uint8Array(MAX_FILLED_BYTES);

/** Python's other white space is U+001C to U+001F, or starts with one of these bytes. */
const SPACE_LEADS = [0xc2, 0xe1, 0xe2, 0xe3];
const MAX_CHARACTER_BYTES = 4;
const WHOLLY: Gap = { messageIndex: 0, left: STRIPPED.space, right: STRIPPED.space };

/** Texts that have a finding of their own, so that a content with any of them is not filled in. */
export interface Unwanted {
  texts: string[];
  pattern: RegExp;
}

export interface Filled {
  /** Valid until the next call. */
  bytes: Uint8Array;
  /** The starts and ends of the assistant's turns. */
  positions: number[];
}

function isStripped(byte: number, level: number): boolean {
  if (level === STRIPPED.space) return byte === SPACE || (byte >= TAB && byte <= CR);
  return level === STRIPPED.lineBreaks && byte === LF;
}

/** What the template leaves of a content whose white space, at its ends, is ASCII. */
function leftOf({ bytes, offsets }: TextBatch, first: number, { messageIndex, left, right }: Gap): Uint8Array {
  let start = offsets[first + messageIndex]!;
  let end = offsets[first + messageIndex + 1]!;
  while (start < end && isStripped(bytes[start]!, left)) start++;
  while (start < end && isStripped(bytes[end - 1]!, right)) end--;
  return bytes.subarray(start, end);
}

/** Of the character that has this byte. */
function isSpaceAt(bytes: Uint8Array, at: number): boolean {
  while (at > 0 && (bytes[at]! & 0xc0) === 0x80) at--;
  if (bytes[at]! > SPACE && !SPACE_LEADS.includes(bytes[at]!)) return false;
  return strip(decodeUtf8(bytes.subarray(at, at + MAX_CHARACTER_BYTES)).charAt(0), null) === '';
}

export class StencilFiller {
  readonly #pieces: (Uint8Array | Gap)[];
  readonly #spans: number[];
  readonly #contentCount: number;
  readonly #unwanted: RegExp;
  readonly #absent: string[];
  /** How the texts start that no content may have: by first byte, the second ones, if each of them has one. */
  readonly #openings: { lead: number; seconds?: number[] }[];
  /** The first or last byte that a content may not have. */
  readonly #edges: { gap: Gap; at: number; byte: number | undefined }[];

  constructor({ parts, spans, assumed }: Stencil, unwanted: Unwanted) {
    this.#pieces = parts.map((part) => (typeof part === 'string' ? encodeUtf8(part) : part));
    this.#spans = spans;
    this.#contentCount = parts.filter((part) => typeof part !== 'string').length;
    this.#unwanted = unwanted.pattern;
    this.#absent = Array.from(assumed.absent);
    const texts = [...unwanted.texts, ...this.#absent].map(encodeUtf8);
    this.#openings = Array.from(new Set(texts.map((text) => text[0]!)), (lead) => {
      const seconds = new Set(texts.filter((text) => text[0] === lead).map((text) => text[1]));
      return { lead, seconds: seconds.has(undefined) ? undefined : (Array.from(seconds) as number[]) };
    });
    this.#edges = assumed.edges.map(({ gap, side, character }) => {
      const at = side === 'left' ? 0 : -1;
      return { gap, at, byte: encodeUtf8(character).at(at) };
    });
  }

  /** With the contents from `first` on. Undefined if the stencil is not for them. */
  fill(contents: TextBatch, first: number): Filled | undefined {
    for (let at = 0; at < this.#contentCount; at++) if (!this.#isOrdinary(contents, first + at)) return undefined;
    for (const { gap, at, byte } of this.#edges) if (leftOf(contents, first, gap).at(at) === byte) return undefined;
    const starts = [0];
    let end = 0;
    for (const piece of this.#pieces) {
      const bytes = piece instanceof Uint8Array ? piece : leftOf(contents, first, piece);
      if (end + bytes.length > scratch.length) return undefined;
      scratch.set(bytes, end);
      starts.push((end += bytes.length));
    }
    return { bytes: scratch.subarray(0, end), positions: this.#spans.map((part) => starts[part]!) };
  }

  #isOrdinary(contents: TextBatch, index: number): boolean {
    const inner = leftOf(contents, index, WHOLLY);
    if (inner.length === 0 || isSpaceAt(inner, 0) || isSpaceAt(inner, inner.length - 1)) return false;
    const whole = textBytesAt(contents, index);
    if (!this.#hasOpening(whole)) return true;
    const text = decodeUtf8(whole);
    return !this.#unwanted.test(text) && !this.#absent.some((part) => text.includes(part));
  }

  #hasOpening(bytes: Uint8Array): boolean {
    for (const { lead, seconds } of this.#openings) {
      for (let at = bytes.indexOf(lead); at >= 0; at = bytes.indexOf(lead, at + 1))
        if (!seconds || seconds.includes(bytes[at + 1] ?? -1)) return true;
    }
    return false;
  }
}
