import sets from './generated/char-sets.json' with { type: 'json' };

/** A set of code points as the rising edges of its half-open ranges: start, end, start, end. */
export type CharRanges = readonly number[];

export const CODE_POINT_COUNT = 0x110000;
export const ALL_CHARS: CharRanges = [0, CODE_POINT_COUNT];

function fromRunLengths(lengths: readonly number[]): CharRanges {
  let edge = 0;
  return lengths.map((length) => (edge += length));
}

/** The sets that the reference's normalizers and pre-tokenizers use. */
export const componentChars = (name: keyof typeof sets.components): CharRanges => fromRunLengths(sets.components[name]);
export const escapeChars = (name: keyof typeof sets.escapes): CharRanges => fromRunLengths(sets.escapes[name]);
export const graphemeChars = (name: keyof typeof sets.graphemes): CharRanges => fromRunLengths(sets.graphemes[name]);

/** General categories (`L`, `Lu`) and scripts (`Han`) as the reference's regex engine has them. Empty if unknown. */
export function propertyChars(...names: string[]): CharRanges {
  const wanted = names.map((name) => name.toLowerCase());
  const isWanted = (key: string) => wanted.includes(key) || (key.length === 2 && wanted.includes(key[0]!));
  const found = Object.entries(sets.properties).filter(([key]) => isWanted(key.toLowerCase()));
  return union(...found.map(([, lengths]) => fromRunLengths(lengths)));
}

export function charsOf(text: string): CharRanges {
  return union(...Array.from(text, (char) => [char.codePointAt(0)!, char.codePointAt(0)! + 1]));
}

export function eachRange(ranges: CharRanges): [start: number, end: number][] {
  return Array.from({ length: ranges.length / 2 }, (_, index) => [ranges[2 * index]!, ranges[2 * index + 1]!]);
}

export function union(...parts: CharRanges[]): CharRanges {
  const edges: number[] = [];
  for (const [start, end] of parts.flatMap(eachRange).sort((a, b) => a[0] - b[0])) {
    if (edges.length > 0 && start <= edges.at(-1)!) edges.push(Math.max(edges.pop()!, end));
    else edges.push(start, end);
  }
  return edges;
}

export function complement(ranges: CharRanges): CharRanges {
  const opened = ranges[0] === 0 ? ranges.slice(1) : [0, ...ranges];
  return opened.at(-1) === CODE_POINT_COUNT ? opened.slice(0, -1) : [...opened, CODE_POINT_COUNT];
}

export const intersection = (a: CharRanges, b: CharRanges): CharRanges =>
  complement(union(complement(a), complement(b)));

export function setEntries(table: Uint16Array, ranges: CharRanges, value: number): void {
  for (const [start, end] of eachRange(ranges)) table.fill(value, start, end);
}

export function addFlags(table: Uint16Array, ranges: CharRanges, flags: number): void {
  for (const [start, end] of eachRange(ranges)) for (let code = start; code < end; code++) table[code]! |= flags;
}
