import { repr, str } from './print';
import { asIndex, asString, bind, charactersOf, fail, isTrue, itemsOf, type Item, type Keywords } from './values';

/** Python's white space: unlike JavaScript's, it has U+001C to U+001F and U+0085, and lacks U+FEFF. */
export const SPACE = '\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000';
const IS_SPACE = new RegExp(`[${SPACE}]`);
const WORD = new RegExp(`[^${SPACE}]+`, 'g');
// oxlint-disable-next-line no-control-regex -- Python ends lines at these too.
const LINE = /([^\n-\r\x1c-\x1e\x85\u2028\u2029]*)(\r\n|[^]|$)/g;

export function strip(text: string, characters: Item, sides: 'left' | 'right' | 'both' = 'both'): string {
  const set = characters == null ? undefined : charactersOf(asString(characters));
  // Half of a surrogate pair can match only if the characters to strip have one.
  const units = Array.isArray(set) ? charactersOf(text) : text;
  const strips = (at: number) => (set === undefined ? IS_SPACE.test(units[at]!) : set.includes(units[at]!));
  let start = 0;
  let end = units.length;
  if (sides !== 'right') while (start < end && strips(start)) start++;
  if (sides !== 'left') while (end > start && strips(end - 1)) end--;
  return typeof units === 'string' ? units.slice(start, end) : units.slice(start, end).join('');
}

function split(text: string, separator: Item, limit: Item): string[] {
  const most = limit === undefined || asIndex(limit) < 0 ? Infinity : asIndex(limit);
  if (separator == null) {
    const words = Array.from(text.matchAll(WORD));
    const parts = words.slice(0, most).map((word) => word[0]);
    return words.length > most ? [...parts, text.slice(words[most]!.index)] : parts;
  }
  const mark = asString(separator) || fail('empty separator');
  const parts = text.split(mark);
  return parts.length > most ? [...parts.slice(0, most), parts.slice(most).join(mark)] : parts;
}

export const reversed = (text: string): string => Array.from(text).reverse().join('');

export function splitLines(text: string, keepEnds = false): string[] {
  const lines = Array.from(text.matchAll(LINE)).filter((line) => line[0] !== '');
  return lines.map((line) => line[keepEnds ? 0 : 1]!);
}

export function replace(text: string, old: string, replacement: string, limit: Item): string {
  const parts = old === '' ? ['', ...text, ''] : text.split(old);
  const most = limit == null || asIndex(limit) < 0 ? Infinity : asIndex(limit);
  if (parts.length - 1 <= most) return parts.join(replacement);
  return parts.slice(0, most + 1).join(replacement) + old + parts.slice(most + 1).join(old);
}

export function capitalize(text: string): string {
  const [first = '', ...rest] = text;
  return first.toUpperCase() + rest.join('').toLowerCase();
}

/** `text % values`, for `%s`, `%r` and `%d`. */
export function percentFormat(text: string, values: Item[]): string {
  let next = 0;
  return text.replaceAll(/%(.?)/g, (_, code: string) => {
    if (code === '%') return '%';
    if (next === values.length) fail('not enough arguments for format string');
    const value = values[next++];
    if (code === 'd') return String(typeof value === 'bigint' ? value : Math.trunc(Number(value)));
    return code === 's' ? str(value) : code === 'r' ? repr(value) : fail(`the format %${code} is not supported`);
  });
}

function braceFormat(text: string, args: Item[], keywords: Keywords): string {
  let next = 0;
  return text.replaceAll(/\{\{|\}\}|\{([^{}]*)\}/g, (match, field: string | undefined) => {
    if (field === undefined) return match[0]!;
    if (keywords.has(field)) return str(keywords.get(field));
    const at = field === '' ? next++ : Number(field);
    return at < args.length ? str(args[at]) : fail(`cannot fill the format field ${match}`);
  });
}

const positionOf = (text: string, index: number): bigint =>
  BigInt(index < 0 ? -1 : charactersOf(text.slice(0, index)).length);
export const affixes = (item: Item): string[] => (Array.isArray(item) ? item : [item]).map(asString);
export const only = (args: Item[]): Item => (args.length === 1 ? args[0] : fail('only one argument is supported here'));

type Method = (text: string, args: Item[], keywords: Keywords) => Item;

export const STRING_METHODS = new Map<Item, Method>(
  Object.entries<Method>({
    strip: (text, [characters]) => strip(text, characters),
    lstrip: (text, [characters]) => strip(text, characters, 'left'),
    rstrip: (text, [characters]) => strip(text, characters, 'right'),
    split(text, args, keywords) {
      const [separator, limit] = bind(args, keywords, 'sep', 'maxsplit');
      return split(text, separator, limit);
    },
    rsplit(text, args, keywords) {
      const [separator, limit] = bind(args, keywords, 'sep', 'maxsplit');
      return split(reversed(text), separator == null ? null : reversed(asString(separator)), limit)
        .map(reversed)
        .reverse();
    },
    splitlines: (text, args, keywords) => splitLines(text, isTrue(bind(args, keywords, 'keepends')[0])),
    partition(text, [separator]) {
      const [before, after] = split(text, asString(separator), 1n);
      return [before, after === undefined ? '' : separator, after ?? ''];
    },
    replace: (text, [old, replacement, limit]) => replace(text, asString(old), asString(replacement), limit),
    startswith: (text, args) => affixes(only(args)).some((affix) => text.startsWith(affix)),
    endswith: (text, args) => affixes(only(args)).some((affix) => text.endsWith(affix)),
    removeprefix: (text, [affix]) => (text.startsWith(asString(affix)) ? text.slice(asString(affix).length) : text),
    removesuffix: (text, [affix]) =>
      text.endsWith(asString(affix)) ? text.slice(0, text.length - asString(affix).length) : text,
    find: (text, args) => positionOf(text, text.indexOf(asString(only(args)))),
    rfind: (text, args) => positionOf(text, text.lastIndexOf(asString(only(args)))),
    count: (text, args) => BigInt(split(text, asString(only(args)), undefined).length - 1),
    upper: (text) => text.toUpperCase(),
    lower: (text) => text.toLowerCase(),
    capitalize,
    title: (text) => text.replaceAll(/\p{Cased}+/gu, capitalize),
    isdigit: (text) => /^\p{Nd}+$/u.test(text),
    isalpha: (text) => /^\p{L}+$/u.test(text),
    isspace: (text) => text !== '' && strip(text, null) === '',
    join: (text, [items]) => itemsOf(items).map(asString).join(text),
    format: braceFormat,
  }),
);
