import { stringifyJson } from '../../json/stringify';
import type { Value } from '../../value';
import { stripGapped } from './gapped-methods';
import { Gapped } from './gaps';
import { escaped, escapeStrings, marked } from './markup';
import { getItem } from './members';
import { OPERATORS } from './operators';
import { str } from './print';
import { capitalize, percentFormat, replace, reversed, splitLines, strip } from './strings';
import { TEST_FILTER } from './syntax';
import { testNamed } from './tests';
import { asIndex, asKey, asString, bind, compare, fail, isNumeric, isTrue, itemsOf, Lazy, lengthOf } from './values';
import { integer, Markup, pairsOf, typeName, type Item, type Keywords } from './values';

type Filter = (item: Item, args: Item[], keywords: Keywords) => Item;

/** These return a `Markup` if they are given one. */
const KEEP_MARKUP = new Set<Item>('string trim upper lower capitalize indent format reverse default d'.split(' '));

/** As in Jinja, an unknown name is an error only if the filter is reached. */
export function filterNamed(name: Item): Filter {
  const filter = FILTERS.get(name) ?? (() => fail(`no filter named '${str(name)}'`));
  return (item, args, keywords) => {
    if (!(item instanceof Markup)) return filter(item, args, keywords);
    if (filter === escape) return item;
    const result = filter(item.text, name === 'format' ? args.map(escapeStrings) : args, keywords);
    return KEEP_MARKUP.has(name) ? marked(result) : result;
  };
}

function toValue(item: Item, sortKeys: boolean): Value {
  if (item === null || typeof item === 'string' || isNumeric(item)) return item;
  if (item instanceof Markup) return item.text;
  if (Array.isArray(item)) return item.map((child) => toValue(child, sortKeys));
  if (!(item instanceof Map)) fail(`Object of type ${typeName(item)} is not JSON serializable`);
  const keys = sortKeys ? itemsOf(item).sort(compare) : itemsOf(item);
  const spell = (key: Item) => (typeof key === 'string' ? key : stringifyJson(toValue(key, false)));
  return new Map(keys.map((key) => [spell(key), toValue(item.get(key), sortKeys)]));
}

/** `transformers` replaces Jinja's own `tojson` with `json.dumps`, which escapes no HTML. */
const tojson: Filter = (item, args, keywords) => {
  const [ensureAscii, indent, separators, sortKeys] = bind(
    args,
    keywords,
    'ensure_ascii',
    'indent',
    'separators',
    'sort_keys',
  );
  const [afterItem = indent == null ? ', ' : ',', afterKey = ': '] = itemsOf(separators ?? []).map(asString);
  const text = stringifyJson(toValue(item, isTrue(sortKeys)), {
    indent: indent == null ? undefined : asIndex(indent),
    separators: [afterItem, afterKey],
  });
  if (!isTrue(ensureAscii)) return text;
  return text.replaceAll(/[\x7f-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
};

/** `attribute` may be a path such as `function.name`. Without one, this is the item itself. */
function lookUp(item: Item, attribute: Item): Item {
  if (typeof attribute !== 'string') return attribute == null ? item : getItem(item, attribute);
  return attribute
    .split('.')
    .reduce((owner: Item, part) => getItem(owner, /^\d+$/.test(part) ? BigInt(part) : part), item);
}

function sortKey(item: Item, attribute: Item, caseSensitive: Item): Item {
  const key = asKey(lookUp(item, attribute));
  return typeof key === 'string' && !isTrue(caseSensitive) ? key.toLowerCase() : key;
}

function sorted(items: Item[], reverse: Item, caseSensitive: Item, attribute: Item): Item[] {
  const sign = isTrue(reverse) ? -1 : 1;
  return items.toSorted(
    (a, b) => sign * compare(sortKey(a, attribute, caseSensitive), sortKey(b, attribute, caseSensitive)),
  );
}

const selector =
  (wanted: boolean, byAttribute: boolean): Filter =>
  (items, args) => {
    const [test, other] = byAttribute ? args.slice(1) : args;
    const passes = (item: Item) => (test === undefined ? isTrue(item) : testNamed(test)(item, other));
    return new Lazy(
      isTrue(items)
        ? itemsOf(items).filter((item) => passes(byAttribute ? lookUp(item, args[0]) : item) === wanted)
        : [],
    );
  };

const extreme =
  (reverse: boolean): Filter =>
  (items, args, keywords) => {
    const [caseSensitive, attribute] = bind(args, keywords, 'case_sensitive', 'attribute');
    return sorted(itemsOf(items), reverse, caseSensitive, attribute)[0];
  };

const toNumber = (item: Item): number =>
  isNumeric(asKey(item)) || (typeof item === 'string' && item.trim()) ? Number(item) : NaN;
const escape: Filter = (item) => new Markup(escaped(item));
const length: Filter = (item) => integer(lengthOf(item));

const orDefault: Filter = (item, args, keywords) => {
  const [fallback = '', boolean] = bind(args, keywords, 'default_value', 'boolean');
  return item === undefined || (isTrue(boolean) && !isTrue(item)) ? fallback : item;
};

const FILTERS: Map<Item, Filter> = new Map(
  Object.entries<Filter>({
    [TEST_FILTER]: (item, [name, negated, other]) => testNamed(name)(item, other) !== negated,
    tojson,
    length,
    count: length,
    default: orDefault,
    d: orDefault,
    escape,
    e: escape,
    string: (item) => (item instanceof Gapped ? item : str(item)),
    safe: (item) => new Markup(str(item)),
    trim(item, args, keywords) {
      const [characters] = bind(args, keywords, 'chars');
      return item instanceof Gapped ? stripGapped(item, characters) : strip(str(item), characters);
    },
    upper: (item) => str(item).toUpperCase(),
    lower: (item) => str(item).toLowerCase(),
    capitalize: (item) => capitalize(str(item)),
    title: (item) => str(item).replaceAll(/[^-\s({[<]+/g, capitalize),
    format: (item, args) => percentFormat(str(item), args),
    replace(item, args, keywords) {
      const [old, replacement, limit] = bind(args, keywords, 'old', 'new', 'count');
      return replace(str(item), str(old), str(replacement), limit);
    },
    indent(item, args, keywords) {
      const [width = 4n, first, blank] = bind(args, keywords, 'width', 'first', 'blank');
      const margin = typeof width === 'string' ? width : ' '.repeat(asIndex(width));
      const indents = (line: string, at: number) => (at === 0 ? isTrue(first) : line !== '' || isTrue(blank));
      return splitLines(`${asString(item)}\n`)
        .map((line, at) => (indents(line, at) ? margin + line : line))
        .join('\n');
    },
    int(item, args, keywords) {
      if (typeof item === 'bigint') return item;
      if (typeof item === 'string' && /^\s*-?\d+\s*$/.test(item)) return BigInt(item);
      return Number.isFinite(toNumber(item))
        ? BigInt(Math.trunc(toNumber(item)))
        : (bind(args, keywords, 'default')[0] ?? 0n);
    },
    float: (item, args, keywords) =>
      Number.isNaN(toNumber(item)) ? (bind(args, keywords, 'default')[0] ?? 0) : toNumber(item),
    abs: (item) => (compare(item, 0n) < 0 ? OPERATORS['-']!(0n, item) : item),
    list: (item) => itemsOf(item).slice(),
    first: (item) => itemsOf(item)[0],
    last: (item) => itemsOf(item).at(-1),
    reverse: (item) => (typeof item === 'string' ? reversed(item) : new Lazy(itemsOf(item).toReversed())),
    items: (item) =>
      new Lazy(
        item === undefined ? [] : item instanceof Map ? pairsOf(item) : fail('Can only get item pairs from a mapping.'),
      ),
    join(items, args, keywords) {
      const [separator, attribute] = bind(args, keywords, 'd', 'attribute');
      return itemsOf(items)
        .map((item) => str(lookUp(item, attribute)))
        .join(str(separator));
    },
    sum(items, args, keywords) {
      const [attribute, start = 0n] = bind(args, keywords, 'attribute', 'start');
      return itemsOf(items).reduce((total, item) => OPERATORS['+']!(total, lookUp(item, attribute)), start);
    },
    min: extreme(false),
    max: extreme(true),
    sort(items, args, keywords) {
      const [reverse, caseSensitive, attribute] = bind(args, keywords, 'reverse', 'case_sensitive', 'attribute');
      return sorted(itemsOf(items), reverse, caseSensitive, attribute);
    },
    dictsort(dict, args, keywords) {
      const [caseSensitive, by, reverse] = bind(args, keywords, 'case_sensitive', 'by', 'reverse');
      if (!(dict instanceof Map)) fail(`'${typeName(dict)}' object has no attribute 'items'`);
      return sorted(pairsOf(dict), reverse, caseSensitive, by === 'value' ? 1n : 0n);
    },
    unique(items, args, keywords) {
      const [caseSensitive, attribute] = bind(args, keywords, 'case_sensitive', 'attribute');
      const seen = new Set<Item>();
      return new Lazy(
        itemsOf(items).filter((item) => seen.size < seen.add(sortKey(item, attribute, caseSensitive)).size),
      );
    },
    select: selector(true, false),
    reject: selector(false, false),
    selectattr: selector(true, true),
    rejectattr: selector(false, true),
    map(items, [name, ...args], keywords) {
      function convert(item: Item): Item {
        if (name !== undefined) return filterNamed(name)(item, args, keywords);
        const found = lookUp(item, keywords.get('attribute'));
        return found === undefined ? keywords.get('default') : found;
      }
      return new Lazy(isTrue(items) ? itemsOf(items).map(convert) : []);
    },
  }),
);
