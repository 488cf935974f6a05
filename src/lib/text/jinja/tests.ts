// What follows `is`.
import { OPERATORS } from './operators';
import { str } from './print';
import { asKey, equals, fail, isNumeric, isString, isTrue, Lazy, plain, type Item } from './values';

type Test = (item: Item, other?: Item) => Item;

const isSequence = (item: Item) => item === undefined || isString(item) || Array.isArray(item) || item instanceof Map;
const hasParity = (parity: bigint) => (item: Item) => equals(OPERATORS['%']!(item, 2n), parity);
const COMPARISONS = {
  eq: '==',
  equalto: '==',
  ne: '!=',
  lt: '<',
  lessthan: '<',
  le: '<=',
  gt: '>',
  greaterthan: '>',
  ge: '>=',
};

const TESTS = new Map<Item, Test>([
  ...Object.entries(OPERATORS),
  ...Object.entries(COMPARISONS).map(([name, symbol]) => [name, OPERATORS[symbol]!] as const),
  ...Object.entries<Test>({
    defined: (item) => item !== undefined,
    undefined: (item) => item === undefined,
    none: (item) => item === null,
    true: (item) => item === true,
    false: (item) => item === false,
    boolean: (item) => typeof item === 'boolean',
    integer: (item) => typeof item === 'bigint',
    float: (item) => typeof item === 'number',
    number: isNumeric,
    string: isString,
    mapping: (item) => item instanceof Map,
    sequence: isSequence,
    iterable: (item) => isSequence(item) || item instanceof Lazy,
    callable: (item) => typeof item === 'function',
    odd: hasParity(1n),
    even: hasParity(0n),
    lower: (item) => str(item) === str(item).toLowerCase() && /\p{Cased}/u.test(str(item)),
    upper: (item) => str(item) === str(item).toUpperCase() && /\p{Cased}/u.test(str(item)),
    divisibleby: (item, other) => equals(OPERATORS['%']!(item, other), 0n),
    sameas: (item, other) => asKey(item) === asKey(other),
  }),
]);

/** As in Jinja, an unknown name is an error only if the test is reached. */
export function testNamed(name: Item): (item: Item, other?: Item) => boolean {
  const test = TESTS.get(name) ?? (() => fail(`no test named '${str(name)}'`));
  return (item, other) => isTrue(test(plain(item), other));
}
