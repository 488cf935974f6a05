// Reads Oniguruma's Ruby syntax, which is what `tokenizers` compiles. It differs from JavaScript's: `^` and `$` match at
// every line, classes are Unicode's, `(?m)` lets a dot match newlines, and `{n,m}+` repeats a repeat.
import { ALL_CHARS, type CharRanges, charsOf, complement, escapeChars } from '../char-ranges';
import { MAX_COMPONENT_NESTING } from '../limits';
import { foldCase, readBrackets, readEscape } from './classes';
import { Cursor, type RegexFaults, type RegexNode } from './syntax';

interface Scope {
  ignoresCase: boolean;
  dotMatchesNewline: boolean;
  depth: number;
}

/** With `(?i)`, each of these also matches one ligature or ß. */
const LIGATURE = /(?=ss|st|ff|fi|fl)/iy;
const NOT_NEWLINE = complement(charsOf('\n'));

const one = (chars: CharRanges): RegexNode => ({ kind: 'chars', chars });
const sequence = (...items: RegexNode[]): RegexNode => (items.length === 1 ? items[0]! : { kind: 'sequence', items });
const choice = (...options: RegexNode[]): RegexNode =>
  options.length === 1 ? options[0]! : { kind: 'choice', options };
const before = (chars: CharRanges, holds: boolean): RegexNode => ({
  kind: 'look',
  body: one(chars),
  behind: false,
  negated: !holds,
});
const after = (chars: CharRanges, holds: boolean): RegexNode => ({
  kind: 'look',
  body: one(chars),
  behind: true,
  negated: !holds,
});

function wordBoundary(holds: boolean): RegexNode {
  const word = escapeChars('word');
  return choice(sequence(after(word, true), before(word, !holds)), sequence(after(word, false), before(word, holds)));
}

function readAnchor(cursor: Cursor): RegexNode | undefined {
  // A final newline does not start another line.
  if (cursor.take('^')) return sequence(after(NOT_NEWLINE, false), before(ALL_CHARS, true));
  if (cursor.take('$')) return before(NOT_NEWLINE, false);
  if (cursor.take('\\A')) return after(ALL_CHARS, false);
  if (cursor.take('\\z')) return before(ALL_CHARS, false);
  if (cursor.take('\\b')) return wordBoundary(true);
  return cursor.take('\\B') ? wordBoundary(false) : undefined;
}

function withFlags(cursor: Cursor, scope: Scope, on: string, off: string): Scope {
  if (/[^im]/.test(on + off)) cursor.faults.notCovered(`the option (?${on})`);
  const isSet = (flag: string, was: boolean) => !off.includes(flag) && (was || on.includes(flag));
  return {
    ...scope,
    ignoresCase: isSet('i', scope.ignoresCase),
    dotMatchesNewline: isSet('m', scope.dotMatchesNewline),
  };
}

/** What follows a `(`. */
function readGroup(cursor: Cursor, outer: Scope): RegexNode {
  const scope = { ...outer, depth: outer.depth + 1 };
  if (scope.depth > MAX_COMPONENT_NESTING) cursor.faults.invalid('its groups are nested too deep');
  const flags = cursor.match(/\?([a-zA-Z]*)(?:-([a-zA-Z]*))?([:)])/y);
  const inner = flags ? withFlags(cursor, scope, flags[1]!, flags[2] ?? '') : scope;
  // A bare `(?i)` applies up to the end of the group that it is in.
  if (flags?.[3] === ')') return readChoice(cursor, inner);

  const prefix = flags ? '' : (cursor.match(/\?(?:<?[=!]|>|<\w+>)/y)?.[0] ?? '');
  if (!flags && !prefix && cursor.sees('?')) cursor.faults.notCovered('a special (?…) group');
  const body = readChoice(cursor, inner);
  if (!cursor.take(')')) cursor.faults.invalid('a ( is never closed');
  if (prefix === '?>') return { kind: 'atomic', body };
  return /[=!]/.test(prefix)
    ? { kind: 'look', body, behind: prefix.includes('<'), negated: prefix.includes('!') }
    : body;
}

function readAtom(cursor: Cursor, scope: Scope): RegexNode {
  const anchor = readAnchor(cursor);
  if (anchor) return anchor;
  if (cursor.take('(')) return readGroup(cursor, scope);
  if (cursor.take('[')) return one(readBrackets(cursor, scope.ignoresCase));
  if (cursor.take('.')) return one(scope.dotMatchesNewline ? ALL_CHARS : NOT_NEWLINE);
  if (cursor.match(/[*+?]|\{(?:\d+,?\d*|,\d+)\}/y)) cursor.faults.invalid('a repeat has nothing to repeat');
  if (scope.ignoresCase && cursor.match(LIGATURE)) cursor.faults.notCovered('(?i) on letters that have a ligature');
  const member = cursor.take('\\') ? readEscape(cursor, false) : cursor.char().codePointAt(0)!;
  if (typeof member !== 'number') return one(member);
  return one(scope.ignoresCase ? foldCase(cursor, [member, member + 1]) : [member, member + 1]);
}

function readRepeat(cursor: Cursor, body: RegexNode): RegexNode | undefined {
  const symbol = cursor.match(/([*+?])([?+]?)/y);
  if (symbol) {
    const [min, max] = [symbol[1] === '+' ? 1 : 0, symbol[1] === '?' ? 1 : Infinity];
    const repeat: RegexNode = { kind: 'repeat', body, min, max, lazy: symbol[2] === '?' };
    return symbol[2] === '+' ? { kind: 'atomic', body: repeat } : repeat;
  }
  const interval = cursor.match(/\{(?=,?\d)(\d*)(,?)(\d*)\}/y);
  if (!interval) return undefined;
  const min = Number(interval[1]);
  const max = interval[2] ? Number(interval[3] || Infinity) : min;
  if (min > max) cursor.faults.notCovered(`the repeat ${interval[0]}`);
  return { kind: 'repeat', body, min, max, lazy: interval[2] !== '' && cursor.take('?') };
}

function readChoice(cursor: Cursor, scope: Scope): RegexNode {
  const options: RegexNode[][] = [[]];
  while (!cursor.isDone && !cursor.sees(')')) {
    if (cursor.take('|')) {
      options.push([]);
      continue;
    }
    let node = readAtom(cursor, scope);
    for (let repeat = readRepeat(cursor, node); repeat; repeat = readRepeat(cursor, node)) node = repeat;
    options.at(-1)!.push(node);
  }
  return choice(...options.map((items) => sequence(...items)));
}

export function parseRegex(source: string, faults: RegexFaults): RegexNode {
  const cursor = new Cursor(source, faults);
  const node = readChoice(cursor, { ignoresCase: false, dotMatchesNewline: false, depth: 0 });
  return cursor.isDone ? node : faults.invalid('a ) closes nothing');
}
