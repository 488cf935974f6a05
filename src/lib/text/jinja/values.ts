import { formatFloat } from '../../json/stringify';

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
  | Lazy
  | Callable;
export type Dict = Map<Item, Item>;
export type Keywords = ReadonlyMap<string, Item>;
export type Callable = (args: Item[], keywords: Keywords) => Item;

/** An object with attributes and no items: what `namespace()` makes, and `loop`. */
export class Namespace {
  readonly attributes: Dict;

  constructor(attributes: Dict) {
    this.attributes = attributes;
  }
}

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

export function fail(message: string): never {
  throw new Error(message);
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

export const asString = (item: Item): string =>
  typeof item === 'string' ? item : fail(`expected str, not ${typeName(item)}`);

export function asIndex(item: Item): number {
  return typeof item === 'bigint' || typeof item === 'boolean'
    ? Number(item)
    : fail(`expected int, not ${typeName(item)}`);
}

export function isTrue(item: Item): boolean {
  if (typeof item !== 'object') return Boolean(item) || Number.isNaN(item);
  if (Array.isArray(item) || item instanceof Uint8Array) return item.length > 0;
  return item instanceof Map ? item.size > 0 : item !== null;
}

export function itemsOf(item: Item): Item[] {
  if (Array.isArray(item)) return item;
  if (item === undefined) return [];
  if (typeof item === 'string') return Array.from(item);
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

export function equals(a: Item, b: Item): boolean {
  if (a === b) return true;
  // oxlint-disable-next-line eqeqeq -- Only the loose form compares a bigint, a float and a boolean by value.
  if (isNumeric(a) && isNumeric(b)) return a == b;
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, at) => equals(item, b[at]));
  if (!(a instanceof Map && b instanceof Map) || a.size !== b.size) return false;
  return Array.from(a).every(([key, item]) => b.has(key) && equals(item, b.get(key)));
}

export function compare(a: Item, b: Item): number {
  if ((isNumeric(a) && isNumeric(b)) || (typeof a === 'string' && typeof b === 'string'))
    return a < b ? -1 : Number(a > b);
  if (!Array.isArray(a) || !Array.isArray(b)) fail(`cannot order '${typeName(a)}' and '${typeName(b)}'`);
  const at = a.findIndex((item, index) => index < b.length && !equals(item, b[index]));
  return at < 0 ? a.length - b.length : compare(a[at], b[at]);
}

const ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '\\': '\\\\', ' ': ' ' };

function quote(text: string): string {
  const mark = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = text.replaceAll(/[\p{C}\p{Z}\\]/gu, (character) => {
    const code = character.codePointAt(0)!;
    const [prefix, digits] = code < 0x100 ? ['\\x', 2] : code < 0x10000 ? ['\\u', 4] : ['\\U', 8];
    return ESCAPES[character] ?? prefix + code.toString(16).padStart(digits, '0');
  });
  return mark + escaped.replaceAll(mark, `\\${mark}`) + mark;
}

export const repr = (item: Item): string =>
  typeof item === 'string' ? quote(item) : item === undefined ? 'Undefined' : str(item);

export function str(item: Item): string {
  if (typeof item === 'string') return item;
  if (item === undefined) return '';
  if (item === null) return 'None';
  if (typeof item === 'boolean') return item ? 'True' : 'False';
  if (typeof item === 'bigint') return String(item);
  if (typeof item === 'number') return formatFloat(item).replace('Infinity', 'inf').replace('NaN', 'nan');
  if (item instanceof Map) return `{${Array.from(item, ([key, value]) => `${repr(key)}: ${repr(value)}`).join(', ')}}`;
  // Python would print an address in memory, which no dataset means to hold.
  if (!Array.isArray(item)) fail(`cannot print a ${typeName(item)}`);
  const inside = item.map(repr).join(', ');
  return tuples.has(item) ? `(${inside}${item.length === 1 ? ',' : ''})` : `[${inside}]`;
}

/** The arguments of a call in the order of `names`, whether they were given by position or by name. */
export function bind(args: Item[], keywords: Keywords, ...names: string[]): Item[] {
  for (const name of keywords.keys()) if (!names.includes(name)) fail(`unexpected keyword argument '${name}'`);
  return names.map((name, at) => (at < args.length ? args[at] : keywords.get(name)));
}
