import {
  type CharRanges,
  charsOf,
  CODE_POINT_COUNT,
  complement,
  escapeChars,
  intersection,
  propertyChars,
  union,
} from '../char-ranges';
import { MAX_COMPONENT_NESTING } from '../limits';
import type { Cursor } from './syntax';

const CONTROL_ESCAPES: Record<string, number> = { t: 9, n: 10, v: 11, f: 12, r: 13, a: 7, e: 27 };
const LONG_NAMES: Record<string, string> = { letter: 'L', mark: 'M', number: 'N', punctuation: 'P', symbol: 'S' };
/** U+212A and U+017F are the only other characters that fold to one ASCII letter. */
const CASE_GROUPS = Array.from('abcdefghijklmnopqrstuvwxyz', (letter) =>
  charsOf(letter + letter.toUpperCase() + ({ k: '\u212a', s: '\u017f' }[letter] ?? '')),
);

function namedChars(letter: string, inBrackets: boolean): CharRanges | undefined {
  if (letter === 's') return escapeChars('space');
  if (letter === 'w') return escapeChars(inBrackets ? 'wordInBrackets' : 'word');
  if (letter === 'd') return propertyChars('Nd');
  return letter === 'h' ? charsOf('0123456789abcdefABCDEF') : undefined;
}

/** What follows a backslash: one code point, or a class. */
export function readEscape(cursor: Cursor, inBrackets: boolean): number | CharRanges {
  const property = cursor.match(/([pP])\{(\^?)([^}]*)\}/y);
  if (property) {
    const name = property[3]!.toLowerCase();
    const chars = propertyChars(Object.hasOwn(LONG_NAMES, name) ? LONG_NAMES[name]! : name);
    if (chars.length === 0) cursor.faults.notCovered(`the property \\${property[0]}`);
    return (property[1] === 'P') === (property[2] === '^') ? chars : complement(chars);
  }
  const hex = cursor.match(/x\{([\da-fA-F]{1,8})\}|u([\da-fA-F]{4})|x([0-7][\da-fA-F])/y);
  if (hex) {
    const code = parseInt(hex[1] ?? hex[2] ?? hex[3]!, 16);
    return code < CODE_POINT_COUNT ? code : cursor.faults.invalid(`\\${hex[0]} is not a character`);
  }
  const char = cursor.char();
  if (!/[a-z\d]/i.test(char)) return char.codePointAt(0)!;
  const named = namedChars(char.toLowerCase(), inBrackets);
  if (named) return char === char.toLowerCase() ? named : complement(named);
  return CONTROL_ESCAPES[char] ?? cursor.faults.notCovered(`the escape \\${char}`);
}

/** Adds the other cases of ASCII letters. Beyond ASCII, case folding can change a text's length. */
export function foldCase(cursor: Cursor, chars: CharRanges): CharRanges {
  const cased = intersection(propertyChars('Lu', 'Ll', 'Lt', 'Nl', 'So', 'Mn'), [0x80, CODE_POINT_COUNT]);
  if (chars.at(-1)! > 0x80 && intersection(chars, cased).length > 0) cursor.faults.notCovered('(?i) beyond ASCII');
  return union(chars, ...CASE_GROUPS.filter((group) => intersection(group, chars).length > 0));
}

function readMember(cursor: Cursor): number | CharRanges {
  if (cursor.isDone) cursor.faults.invalid('a [ is never closed');
  return cursor.take('\\') ? readEscape(cursor, true) : cursor.char().codePointAt(0)!;
}

function readRange(cursor: Cursor): CharRanges {
  const first = readMember(cursor);
  if (cursor.sees('-]') || cursor.sees('-&&') || !cursor.sees('-'))
    return typeof first === 'number' ? [first, first + 1] : first;
  cursor.take('-');
  if (cursor.sees('[')) cursor.faults.notCovered('a range that ends in a class');
  const last = readMember(cursor);
  if (typeof first !== 'number' || typeof last !== 'number')
    return cursor.faults.invalid('a range has a class as its end');
  return first <= last ? [first, last + 1] : cursor.faults.invalid('a range runs backwards');
}

/** What follows a `[`. */
export function readBrackets(cursor: Cursor, ignoresCase: boolean, depth = 0): CharRanges {
  if (depth > MAX_COMPONENT_NESTING) cursor.faults.invalid('its brackets are nested too deep');
  const isNegated = cursor.take('^');
  const operands: CharRanges[][] = [cursor.take(']') ? [charsOf(']')] : []];
  while (!cursor.take(']')) {
    if (cursor.sees('[:')) cursor.faults.notCovered('a POSIX class');
    if (cursor.take('&&')) operands.push([]);
    else operands.at(-1)!.push(cursor.take('[') ? readBrackets(cursor, false, depth + 1) : readRange(cursor));
  }
  const chars = operands.map((members) => union(...members)).reduce(intersection);
  const folded = ignoresCase ? foldCase(cursor, chars) : chars;
  return isNegated ? complement(folded) : folded;
}
