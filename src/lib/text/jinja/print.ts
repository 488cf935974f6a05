// Python's `str` and `repr`.
import { formatFloat } from '../../json/stringify';
import { Gapped } from './gaps';
import { fail, isTuple, Markup, typeName, type Item } from './values';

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

export function repr(item: Item): string {
  if (item instanceof Markup) return `Markup(${quote(item.text)})`;
  return typeof item === 'string' ? quote(item) : item === undefined ? 'Undefined' : str(item);
}

/** For what passes a text on without looking into it. */
export const spelled = (item: Item): string => (item instanceof Gapped ? item.spelling : str(item));

export function str(item: Item): string {
  if (typeof item === 'string') return item;
  if (item instanceof Markup) return item.text;
  if (item === undefined) return '';
  if (item === null) return 'None';
  if (typeof item === 'boolean') return item ? 'True' : 'False';
  if (typeof item === 'bigint') return String(item);
  if (typeof item === 'number') return formatFloat(item).replace('Infinity', 'inf').replace('NaN', 'nan');
  if (item instanceof Map) return `{${Array.from(item, ([key, value]) => `${repr(key)}: ${repr(value)}`).join(', ')}}`;
  // Python would print an address in memory, which no dataset means to hold.
  if (!Array.isArray(item)) fail(`cannot print a ${typeName(item)}`);
  const inside = item.map(repr).join(', ');
  return isTuple(item) ? `(${inside}${item.length === 1 ? ',' : ''})` : `[${inside}]`;
}
