import { percentFormat, STRING_METHODS } from './strings';
import {
  asIndex,
  asString,
  charactersOf,
  compare,
  equals,
  fail,
  isNumeric,
  itemsOf,
  Namespace,
  pairsOf,
  str,
  typeName,
} from './values';
import type { Callable, Dict, Item } from './values';

/** The characters of any one string or the items of any one list, the output included. */
const MAX_TEMPLATE_SIZE = 2 ** 26;

export function checkSize(size: number): void {
  if (size > MAX_TEMPLATE_SIZE) fail(`it makes a text of more than ${MAX_TEMPLATE_SIZE} characters`);
}

type Operator = (a: Item, b: Item) => Item;

function arithmetic(
  symbol: string,
  onFloats: (a: number, b: number) => number,
  onIntegers?: (a: bigint, b: bigint) => Item,
): Operator {
  const divides = ['/', '//', '%'].includes(symbol);
  return (a, b) => {
    if (!isNumeric(a) || !isNumeric(b))
      fail(`unsupported operand types for ${symbol}: '${typeName(a)}' and '${typeName(b)}'`);
    if (divides && Number(b) === 0) fail('division by zero');
    const exact = onIntegers && typeof a !== 'number' && typeof b !== 'number';
    return exact ? onIntegers(BigInt(a), BigInt(b)) : onFloats(Number(a), Number(b));
  };
}

/** Python's remainder has the sign of the divisor. */
const remainder = (a: bigint, b: bigint): bigint => ((a % b) + b) % b;
const add = arithmetic(
  '+',
  (a, b) => a + b,
  (a, b) => a + b,
);
const multiply = arithmetic(
  '*',
  (a, b) => a * b,
  (a, b) => a * b,
);
const modulo = arithmetic('%', (a, b) => a - b * Math.floor(a / b), remainder);

function repeat(sequence: string | Item[], times: Item): Item {
  const count = Math.max(0, asIndex(times));
  checkSize(sequence.length * count);
  return typeof sequence === 'string' ? sequence.repeat(count) : Array.from({ length: count }, () => sequence).flat();
}

function join(a: string, b: string): string {
  checkSize(a.length + b.length);
  return a + b;
}

function contains(container: Item, item: Item): boolean {
  if (typeof container === 'string') return container.includes(asString(item));
  return container instanceof Map ? container.has(item) : itemsOf(container).some((other) => equals(other, item));
}

const isSequence = (item: Item): item is string | Item[] => typeof item === 'string' || Array.isArray(item);

export const OPERATORS: Record<string, Operator> = {
  '+'(a, b) {
    if (typeof a === 'string' && typeof b === 'string') return join(a, b);
    if (!Array.isArray(a) || !Array.isArray(b)) return add(a, b);
    checkSize(a.length + b.length);
    return a.concat(b);
  },
  '-': arithmetic(
    '-',
    (a, b) => a - b,
    (a, b) => a - b,
  ),
  '*': (a, b) => (isSequence(a) ? repeat(a, b) : isSequence(b) ? repeat(b, a) : multiply(a, b)),
  '/': arithmetic('/', (a, b) => a / b),
  '//': arithmetic(
    '//',
    (a, b) => Math.floor(a / b),
    (a, b) => (a - remainder(a, b)) / b,
  ),
  '%': (a, b) => (typeof a === 'string' ? percentFormat(a, Array.isArray(b) ? b : [b]) : modulo(a, b)),
  '**': arithmetic(
    '**',
    (a, b) => a ** b,
    (a, b) => (b < 0n ? Number(a) ** Number(b) : a ** b),
  ),
  '~': (a, b) => join(str(a), str(b)),
  '==': equals,
  '!=': (a, b) => !equals(a, b),
  '<': (a, b) => compare(a, b) < 0,
  '<=': (a, b) => compare(a, b) <= 0,
  '>': (a, b) => compare(a, b) > 0,
  '>=': (a, b) => compare(a, b) >= 0,
  in: (a, b) => contains(b, a),
  'not in': (a, b) => !contains(b, a),
};

const DICT_METHODS = new Map<Item, (dict: Dict, args: Item[]) => Item>([
  ['get', (dict, args) => (dict.has(args[0]) ? dict.get(args[0]) : args.length > 1 ? args[1] : null)],
  ['items', pairsOf],
  ['keys', itemsOf],
  ['values', (dict) => Array.from(dict.values())],
  ['copy', (dict) => new Map(dict)],
]);

function methodOf(owner: Item, name: Item): Callable | undefined {
  if (typeof owner === 'string') {
    const method = STRING_METHODS.get(name);
    return method && ((args, keywords) => method(owner, args, keywords));
  }
  if (!(owner instanceof Map)) return undefined;
  const method = DICT_METHODS.get(name);
  return method && ((args) => method(owner, args));
}

/** `owner[key]`: an item if there is one, else an attribute. */
export function getItem(owner: Item, key: Item): Item {
  if (owner === undefined) fail(`cannot read '${str(key)}' of an undefined value`);
  if (owner instanceof Map && owner.has(key)) return owner.get(key);
  if (owner instanceof Namespace) return owner.attributes.get(key);
  if (typeof key !== 'bigint' || !isSequence(owner)) return methodOf(owner, key);
  return (typeof owner === 'string' ? charactersOf(owner) : owner).at(Number(key));
}

/** `owner.name`: an attribute if there is one, else an item. So `schema.items` is the method, as in Python. */
export const getAttribute = (owner: Item, name: Item): Item => methodOf(owner, name) ?? getItem(owner, name);

export function slice(owner: Item, start: Item, stop: Item, step: Item): Item {
  if (!isSequence(owner)) fail(`'${typeName(owner)}' object cannot be sliced`);
  const items = typeof owner === 'string' ? Array.from(owner) : owner;
  const by = step == null ? 1 : asIndex(step) || fail('slice step cannot be zero');
  const [least, most] = by > 0 ? [0, items.length] : [-1, items.length - 1];
  function bound(given: Item, absent: number): number {
    if (given == null) return absent;
    const index = asIndex(given);
    return Math.min(most, Math.max(least, index < 0 ? index + items.length : index));
  }
  const end = bound(stop, by > 0 ? most : least);
  const picked: Item[] = [];
  for (let at = bound(start, by > 0 ? least : most); by > 0 ? at < end : at > end; at += by) picked.push(items[at]);
  return typeof owner === 'string' ? picked.map(asString).join('') : picked;
}
