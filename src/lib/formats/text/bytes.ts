export const TAB = 0x09;
export const LF = 0x0a;
export const CR = 0x0d;
export const SPACE = 0x20;
export const QUOTE = 0x22;

export const isWhiteSpace = (byte: number | undefined): boolean =>
  byte === SPACE || byte === LF || byte === CR || byte === TAB;

export function skipWhiteSpace(bytes: Uint8Array, at: number, end = bytes.length): number {
  while (at < end && isWhiteSpace(bytes[at])) at++;
  return at;
}

export const startsWith = (bytes: Uint8Array, prefix: readonly number[]): boolean =>
  prefix.every((byte, index) => bytes[index] === byte);

/** Finds the next CR or LF, or else the length, for positions that only rise. Each byte is searched once. */
export function lineEndFinder(bytes: Uint8Array): (from: number) => number {
  const find = (byte: number, from: number) => {
    const found = bytes.indexOf(byte, from);
    return found < 0 ? bytes.length : found;
  };
  let [lf, cr] = [-1, -1];
  return (from) => {
    if (lf < from) lf = find(LF, from);
    if (cr < from) cr = find(CR, from);
    return Math.min(lf, cr);
  };
}

/** Where the line after the one that ends at `end` starts. */
export function afterLineEnd(bytes: Uint8Array, end: number): number {
  return Math.min(bytes.length, end + (bytes[end] === CR && bytes[end + 1] === LF ? 2 : 1));
}

/** Whether later bytes could move this line end: there is none yet, or it is a CR whose LF may follow. */
export function isLineOpen(bytes: Uint8Array, end: number): boolean {
  return end === bytes.length || (end === bytes.length - 1 && bytes[end] === CR);
}

/** Gives the line that a position is on, for positions that only rise. */
export function lineCounter(bytes: Uint8Array, firstLine: number): (position: number) => number {
  const nextEnd = lineEndFinder(bytes);
  let [line, at] = [firstLine, 0];
  return (position) => {
    for (let end = nextEnd(at); end < position; end = nextEnd(at)) {
      at = afterLineEnd(bytes, end);
      line++;
    }
    return line;
  };
}
