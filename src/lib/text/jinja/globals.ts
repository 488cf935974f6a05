import { str } from './print';
import {
  asIndex,
  asKey,
  asString,
  fail,
  itemsOf,
  integer,
  Namespace,
  type Callable,
  type Dict,
  type Item,
  type Keywords,
} from './values';

/** As in Jinja's sandbox. */
const MAX_RANGE = 100_000;

function dict([pairs]: Item[], keywords: Keywords): Dict {
  const made: Dict = new Map();
  for (const [key, item] of pairs instanceof Map ? pairs : itemsOf(pairs).map(itemsOf)) made.set(asKey(key), item);
  for (const [key, item] of keywords) made.set(key, item);
  return made;
}

const range: Callable = (args) => {
  const [start = 0, stop = 0, step = 1] = (args.length === 1 ? [0n, args[0]] : args).map(asIndex);
  const length = Math.max(0, Math.ceil((stop - start) / (step || fail('range() arg 3 must not be zero'))));
  if (length > MAX_RANGE) fail(`Range too big. The sandbox blocks ranges larger than ${MAX_RANGE}.`);
  const items: Item[] = [];
  for (let at = 0; at < length; at++) items.push(integer(start + at * step));
  return items;
};

const spelled = (options: Intl.DateTimeFormatOptions) => (now: Date) => now.toLocaleDateString('en-US', options);
const twoDigits = (read: (now: Date) => number) => (now: Date) => String(read(now)).padStart(2, '0');

const DATE_FIELDS: Record<string, (now: Date) => string> = {
  Y: (now) => String(now.getFullYear()),
  y: twoDigits((now) => now.getFullYear() % 100),
  m: twoDigits((now) => now.getMonth() + 1),
  d: twoDigits((now) => now.getDate()),
  '-d': (now) => String(now.getDate()),
  H: twoDigits((now) => now.getHours()),
  M: twoDigits((now) => now.getMinutes()),
  S: twoDigits((now) => now.getSeconds()),
  B: spelled({ month: 'long' }),
  b: spelled({ month: 'short' }),
  A: spelled({ weekday: 'long' }),
  a: spelled({ weekday: 'short' }),
  '%': () => '%',
};

const strftimeNow: Callable = ([format]) => {
  const now = new Date();
  const field = (match: string, code: string) =>
    DATE_FIELDS[code]?.(now) ?? fail(`the date format ${match} is not supported`);
  return asString(format).replaceAll(/%(-?.)/g, field);
};

/** Jinja's globals, and the two that `transformers` adds. */
export const GLOBALS: ReadonlyMap<string, Item> = new Map<string, Item>([
  ['dict', dict],
  ['namespace', (args, keywords) => new Namespace(dict(args, keywords))],
  ['range', range],
  ['raise_exception', ([message]) => fail(str(message))],
  ['strftime_now', strftimeNow],
]);
