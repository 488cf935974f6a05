// Attributes, items, methods and slices.
import { gappedMember } from './gapped-methods';
import { Gapped } from './gaps';
import { escapeStrings, marked } from './markup';
import { str } from './print';
import { STRING_METHODS } from './strings';
import { asIndex, asKey, asString, charactersOf, fail, isSequence, itemsOf, Loop, Markup, Namespace } from './values';
import { pairsOf, typeName, type Callable, type Dict, type Item } from './values';

const DICT_METHODS = new Map<Item, (dict: Dict, args: Item[]) => Item>([
  ['get', (dict, args) => (dict.has(asKey(args[0])) ? dict.get(args[0]) : args.length > 1 ? args[1] : null)],
  ['items', pairsOf],
  ['keys', itemsOf],
  ['values', (dict) => Array.from(dict.values())],
  ['copy', (dict) => new Map(dict)],
]);

/** Of its arguments, a `Markup` escapes those that end up in it. */
function markupMethod({ text }: Markup, name: Item): Callable | undefined {
  const method = methodOf(text, name);
  const isPutIn = (at: number) => name === 'join' || name === 'format' || (name === 'replace' && at === 1);
  const prepare = (item: Item, at: number) => (isPutIn(at) ? escapeStrings(item) : item);
  return method && ((args, keywords) => marked(method(args.map(prepare), keywords)));
}

function methodOf(owner: Item, name: Item): Callable | undefined {
  if (owner instanceof Markup) return markupMethod(owner, name);
  if (typeof owner === 'string') {
    const method = STRING_METHODS.get(name);
    return method && ((args, keywords) => method(owner, args, keywords));
  }
  if (owner instanceof Gapped) return gappedMember(owner, name);
  if (!(owner instanceof Map)) return undefined;
  const method = DICT_METHODS.get(name);
  return method && ((args) => method(owner, args));
}

/** `owner[key]`: an item if there is one, else an attribute. */
export function getItem(owner: Item, key: Item): Item {
  if (owner === undefined) fail(`cannot read '${str(key)}' of an undefined value`);
  const item = owner instanceof Map ? owner.get(key) : undefined;
  if (item !== undefined) return item;
  if (asKey(key) instanceof Markup) return getItem(owner, asString(key));
  if (owner instanceof Markup && typeof key === 'bigint') return marked(getItem(owner.text, key));
  if (owner instanceof Loop) return owner.get(key);
  if (owner instanceof Namespace) return owner.attributes.get(key);
  if (typeof key !== 'bigint' || !isSequence(owner)) return methodOf(owner, key);
  return (typeof owner === 'string' ? charactersOf(owner) : owner).at(Number(key));
}

/** `owner.name`: an attribute if there is one, else an item. So `schema.items` is the method, as in Python. */
export function attributeReader(name: string): (owner: Item) => Item {
  if (DICT_METHODS.has(name)) return (owner) => methodOf(owner, name) ?? getItem(owner, name);
  return (owner) => (owner instanceof Map ? owner.get(name) : getItem(owner, name));
}

export function slice(owner: Item, start: Item, stop: Item, step: Item): Item {
  if (owner instanceof Markup) return marked(slice(owner.text, start, stop, step));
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
