// Puts a chat's contents into a stencil, as bytes. Few contents have to become strings for that.
import { decodeUtf8, encodeUtf8, type TextBatch } from '../bytes/text-batch';
import type { Stencil } from '../text/chat/stencil';
import { type Gap, STRIPPED } from '../text/jinja/gaps';
import { strip } from '../text/jinja/strings';

/** A longer chat is rendered. */
const MAX_FILLED_BYTES = 2 ** 20;
const scratch = new Uint8Array(MAX_FILLED_BYTES);

const [TAB, LINE_BREAK, RETURN, SPACE, LAST_ASCII] = [0x09, 0x0a, 0x0d, 0x20, 0x7f];
const WHOLLY: Gap = { messageIndex: 0, left: STRIPPED.space, right: STRIPPED.space };

/** Texts that have a finding of their own, so that a content with any of them is not filled in. */
export interface Unwanted {
  pattern: RegExp;
  firstBytes: number[];
}

export interface Filled {
  /** Valid until the next call. */
  bytes: Uint8Array;
  /** The starts and ends of the assistant's turns. */
  positions: number[];
}

function isStripped(byte: number | undefined, level: number): boolean {
  if (level === STRIPPED.space) return byte === SPACE || (byte! >= TAB && byte! <= RETURN);
  return level === STRIPPED.lineBreaks && byte === LINE_BREAK;
}

/** What the template leaves of a content whose white space, at its ends, is ASCII. */
function leftOf({ bytes, offsets }: TextBatch, first: number, { messageIndex, left, right }: Gap): Uint8Array {
  let start = offsets[first + messageIndex]!;
  let end = offsets[first + messageIndex + 1]!;
  while (start < end && isStripped(bytes[start], left)) start++;
  while (start < end && isStripped(bytes[end - 1], right)) end--;
  return bytes.subarray(start, end);
}

const isVisible = (byte: number | undefined): boolean => byte! > SPACE && byte! <= LAST_ASCII;

/** The function that it returns takes the contents from `first` on. It gives undefined if the stencil is not for them. */
export function stencilFiller({ parts, spans, assumed }: Stencil, unwanted: Unwanted) {
  const pieces = parts.map((part) => (typeof part === 'string' ? encodeUtf8(part) : part));
  const contentCount = parts.filter((part) => typeof part !== 'string').length;
  const absent = Array.from(assumed.absent);
  const firstBytes = Array.from(new Set([...unwanted.firstBytes, ...absent.map((part) => encodeUtf8(part)[0]!)]));
  const edges = assumed.edges.map(({ gap, side, character }) => {
    const at = side === 'left' ? 0 : -1;
    return { gap, at, byte: encodeUtf8(character).at(at) };
  });

  function isOrdinary(contents: TextBatch, index: number): boolean {
    const whole = contents.bytes.subarray(contents.offsets[index], contents.offsets[index + 1]);
    const inner = leftOf(contents, index, WHOLLY);
    const endsPlainly = isVisible(inner[0]) && isVisible(inner[inner.length - 1]);
    if (endsPlainly && !firstBytes.some((byte) => whole.includes(byte))) return true;
    const text = decodeUtf8(whole);
    const hasOtherSpace = text.length - strip(text, null).length > whole.length - inner.length;
    if (inner.length === 0 || hasOtherSpace) return false;
    return !unwanted.pattern.test(text) && !absent.some((part) => text.includes(part));
  }

  return (contents: TextBatch, first: number): Filled | undefined => {
    for (let index = first; index < first + contentCount; index++) if (!isOrdinary(contents, index)) return undefined;
    if (edges.some(({ gap, at, byte }) => leftOf(contents, first, gap).at(at) === byte)) return undefined;
    const starts = [0];
    let end = 0;
    for (const piece of pieces) {
      const bytes = piece instanceof Uint8Array ? piece : leftOf(contents, first, piece);
      if (end + bytes.length > scratch.length) return undefined;
      scratch.set(bytes, end);
      starts.push((end += bytes.length));
    }
    return { bytes: scratch.subarray(0, end), positions: spans.map((part) => starts[part]!) };
  };
}
