import { Gapped } from './gaps';
import { escaped, escapeStrings, marked } from './markup';
import { spelled } from './print';
import { percentFormat } from './strings';
import {
  asIndex,
  asKey,
  asString,
  compare,
  equals,
  fail,
  isNumeric,
  isSequence,
  isString,
  itemsOf,
  Markup,
  plain,
  typeName,
} from './values';
import type { Item } from './values';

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
    if (onIntegers && !divides && typeof a === 'bigint' && typeof b === 'bigint') return onIntegers(a, b);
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

/** `a ~ b`. */
function concatenate(a: Item, b: Item): Item {
  const text = join(spelled(a), spelled(b));
  return a instanceof Gapped ? a.respelled(text) : b instanceof Gapped ? b.respelled(text) : text;
}

const isText = (item: Item): boolean => typeof item === 'string' || item instanceof Markup;

function contains(container: Item, item: Item): boolean {
  if (isText(container)) return asString(container).includes(asString(item));
  if (container instanceof Gapped) {
    container.assumeAbsent(asString(item));
    return false;
  }
  return container instanceof Map
    ? container.has(plain(asKey(item)))
    : itemsOf(container).some((other) => equals(other, item));
}

export const OPERATORS: Record<string, Operator> = {
  '+'(a, b) {
    if (typeof a === 'string' && typeof b === 'string') return join(a, b);
    if (isString(a) && isString(b)) return concatenate(a, b);
    if (isText(a) && isText(b)) return new Markup(join(escaped(a), escaped(b)));
    if (!Array.isArray(a) || !Array.isArray(b)) return add(a, b);
    checkSize(a.length + b.length);
    return a.concat(b);
  },
  '-': arithmetic(
    '-',
    (a, b) => a - b,
    (a, b) => a - b,
  ),
  '*'(a, b) {
    if (a instanceof Markup) return marked(repeat(a.text, b));
    return isSequence(a) ? repeat(a, b) : isSequence(b) ? repeat(b, a) : multiply(a, b);
  },
  '/': arithmetic('/', (a, b) => a / b),
  '//': arithmetic(
    '//',
    (a, b) => Math.floor(a / b),
    (a, b) => (a - remainder(a, b)) / b,
  ),
  '%'(a, b) {
    if (a instanceof Markup) return marked(OPERATORS['%']!(a.text, escapeStrings(b)));
    return typeof a === 'string' ? percentFormat(a, Array.isArray(b) ? b : [b]) : modulo(a, b);
  },
  '**': arithmetic(
    '**',
    (a, b) => a ** b,
    (a, b) => (b < 0n ? Number(a) ** Number(b) : a ** b),
  ),
  '~': concatenate,
  '==': equals,
  '!=': (a, b) => !equals(a, b),
  '<': (a, b) => compare(a, b) < 0,
  '<=': (a, b) => compare(a, b) <= 0,
  '>': (a, b) => compare(a, b) > 0,
  '>=': (a, b) => compare(a, b) >= 0,
  in: (a, b) => contains(b, a),
  'not in': (a, b) => !contains(b, a),
};
