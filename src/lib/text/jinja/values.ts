import { dependsOnContent, Gapped } from './gaps';

/** A `Value`, or one of the things that only a template makes. `undefined` is Jinja's `Undefined`. */
export type Item =
  | undefined
  | null
  | boolean
  | bigint
  | number
  | string
  | Uint8Array
  | Item[]
  | Dict
  | Namespace
  | Loop
  | Lazy
  | Markup
  | Gapped
  | Callable;
export type Dict = Map<Item, Item>;
export type Keywords = ReadonlyMap<string, Item>;
export type Callable = (args: Item[], keywords: Keywords) => Item;

/** An object with attributes and no items: what `namespace()` makes. */
export class Namespace {
  readonly attributes: Dict;

  constructor(attributes: Dict) {
    this.attributes = attributes;
  }
}

/** Making a `bigint` allocates, and most of a template's integers are positions in a short list. */
const SMALL_INTEGERS = Array.from({ length: 256 }, (_, value) => BigInt(value));
export const integer = (value: number): bigint => SMALL_INTEGERS[value] ?? BigInt(value);

/** `loop`. One object serves every turn, as in Jinja. */
export class Loop {
  at = 0;
  readonly #items: Item[];

  constructor(items: Item[]) {
    this.#items = items;
  }

  get(name: Item): Item {
    const { at } = this;
    const { length } = this.#items;
    if (name === 'index0') return integer(at);
    if (name === 'first') return at === 0;
    if (name === 'last') return at === length - 1;
    if (name === 'index') return integer(at + 1);
    if (name === 'revindex0') return integer(length - at - 1);
    if (name === 'revindex') return integer(length - at);
    if (name === 'length') return integer(length);
    if (name === 'previtem') return this.#items[at - 1];
    if (name === 'nextitem') return this.#items[at + 1];
    return name === 'cycle' ? (choices) => choices[this.at % choices.length] : undefined;
  }
}

/** A string that was marked as safe. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

/** For all that treats a `Markup` as the string that it is. */
export const plain = (item: Item): Item => (item instanceof Markup ? item.text : item);

/** What `map` and `select` give: a Python generator, which has no length and is true even when empty. */
export class Lazy {
  readonly items: Item[];

  constructor(items: Item[]) {
    this.items = items;
  }
}

const tuples = new WeakSet<Item[]>();

/** A tuple is a list that prints in round brackets. */
export function tuple(items: Item[]): Item[] {
  tuples.add(items);
  return items;
}

export const isTuple = (items: Item[]): boolean => tuples.has(items);

/** A template cannot be read, or has failed. */
export class TemplateError extends Error {
  /** From 1. */
  line: number | undefined;

  constructor(message: string, line?: number) {
    super(message);
    this.line = line;
  }
}

export function fail(message: string): never {
  throw new TemplateError(message);
}

export function typeName(item: Item): string {
  if (item === undefined) return 'Undefined';
  if (item === null) return 'NoneType';
  if (Array.isArray(item)) return 'list';
  if (item instanceof Map) return 'dict';
  if (item instanceof Lazy) return 'generator';
  const names: Record<string, string> = { string: 'str', bigint: 'int', number: 'float', boolean: 'bool' };
  return names[typeof item] ?? typeof item;
}

export const isNumeric = (item: Item): item is bigint | number | boolean =>
  typeof item === 'bigint' || typeof item === 'number' || typeof item === 'boolean';

export const isString = (item: Item): boolean => typeof item === 'string' || item instanceof Gapped;

export const isSequence = (item: Item): item is string | Item[] => typeof item === 'string' || Array.isArray(item);

export function asString(item: Item): string {
  if (typeof item === 'string') return item;
  return item instanceof Markup ? item.text : fail(`expected str, not ${typeName(item)}`);
}

/** For all that finds an item by what it is, as a `Map` does. */
export const asKey = (item: Item): Item => (item instanceof Gapped ? dependsOnContent() : item);

export function asIndex(item: Item): number {
  return typeof item === 'bigint' || typeof item === 'boolean'
    ? Number(item)
    : fail(`expected int, not ${typeName(item)}`);
}

export function isTrue(item: Item): boolean {
  if (typeof item === 'boolean') return item;
  if (typeof item !== 'object') return Boolean(item) || Number.isNaN(item);
  if (Array.isArray(item) || item instanceof Uint8Array) return item.length > 0;
  return item instanceof Map ? item.size > 0 : Boolean(plain(item));
}

export function itemsOf(item: Item): Item[] {
  if (Array.isArray(item)) return item;
  if (item === undefined) return [];
  if (typeof item === 'string' || item instanceof Markup) return Array.from(asString(item));
  if (item instanceof Map) return Array.from(item.keys());
  return item instanceof Lazy ? item.items : fail(`'${typeName(item)}' object is not iterable`);
}

export const pairsOf = (dict: Dict): Item[][] => Array.from(dict, tuple);

/** Python counts code points, so a string with surrogate pairs has to be taken apart first. */
export const charactersOf = (text: string): string | string[] =>
  /[\ud800-\udfff]/.test(text) ? Array.from(text) : text;

export function lengthOf(item: Item): number {
  if (typeof item === 'string') return charactersOf(item).length;
  if (item === undefined || Array.isArray(item)) return item?.length ?? 0;
  return item instanceof Map ? item.size : fail(`object of type '${typeName(item)}' has no len()`);
}

/** Whether it starts with a string or not, it is longer than one that it starts with. */
function gappedEquals(text: Gapped, other: Item): false {
  if (typeof plain(asKey(other)) === 'string') text.startsWith(asString(other));
  return false;
}

export function equals(a: Item, b: Item): boolean {
  if (a === b) return true;
  if (typeof a === 'string' && typeof b === 'string') return false;
  if (a instanceof Gapped) return gappedEquals(a, b);
  if (b instanceof Gapped) return gappedEquals(b, a);
  if (a instanceof Markup || b instanceof Markup) return plain(a) === plain(b);
  // oxlint-disable-next-line eqeqeq -- Only the loose form compares a bigint, a float and a boolean by value.
  if (isNumeric(a) && isNumeric(b)) return a == b;
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, at) => equals(item, b[at]));
  if (!(a instanceof Map && b instanceof Map) || a.size !== b.size) return false;
  return Array.from(a).every(([key, item]) => b.has(key) && equals(item, b.get(key)));
}

export function compare(a: Item, b: Item): number {
  if (a instanceof Markup || b instanceof Markup) return compare(plain(a), plain(b));
  if ((isNumeric(a) && isNumeric(b)) || (typeof a === 'string' && typeof b === 'string'))
    return a < b ? -1 : Number(a > b);
  if (!Array.isArray(a) || !Array.isArray(b)) fail(`cannot order '${typeName(a)}' and '${typeName(b)}'`);
  const at = a.findIndex((item, index) => index < b.length && !equals(item, b[index]));
  return at < 0 ? a.length - b.length : compare(a[at], b[at]);
}

/** The arguments of a call in the order of `names`, whether they were given by position or by name. */
export function bind(args: Item[], keywords: Keywords, ...names: string[]): Item[] {
  for (const name of keywords.keys()) if (!names.includes(name)) fail(`unexpected keyword argument '${name}'`);
  return names.map((name, at) => (at < args.length ? args[at] : keywords.get(name)));
}
