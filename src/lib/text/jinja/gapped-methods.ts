// The methods of a string that a text with gaps has too.
import { dependsOnContent, gapAt, type Gapped, spellGap, STRIPPED } from './gaps';
import { affixes, only, strip, STRING_METHODS } from './strings';
import { asString, type Callable, type Item } from './values';

export function stripGapped(text: Gapped, characters: Item, sides: 'left' | 'right' | 'both' = 'both'): Item {
  const level = characters == null ? STRIPPED.space : characters === '\n' ? STRIPPED.lineBreaks : dependsOnContent();
  const units = strip(text.spelling, characters, sides).split('');
  for (const side of sides === 'both' ? (['left', 'right'] as const) : [sides]) {
    const at = side === 'left' ? 0 : units.length - 1;
    const gap = gapAt(units[at]!, 0);
    if (gap) units[at] = spellGap({ ...gap, [side]: Math.max(gap[side], level) });
  }
  return text.respelled(units.join(''));
}

function without(text: Gapped, part: Item): Gapped {
  text.assumeAbsent(asString(part));
  return text;
}

type Method = (text: Gapped, args: Item[]) => Item;

const METHODS = new Map<Item, Method>(
  Object.entries<Method>({
    strip: (text, [characters]) => stripGapped(text, characters),
    lstrip: (text, [characters]) => stripGapped(text, characters, 'left'),
    rstrip: (text, [characters]) => stripGapped(text, characters, 'right'),
    startswith: (text, args) => affixes(only(args)).some((affix) => text.startsWith(affix)),
    endswith: (text, args) => affixes(only(args)).some((affix) => text.endsWith(affix)),
    split: (text, [separator]) => [without(text, separator)],
    replace: (text, [old]) => without(text, old),
  }),
);

/** `text[name]`, which is undefined only where a string's is too. */
export function gappedMember(text: Gapped, name: Item): Callable | undefined {
  const method = METHODS.get(name);
  if (method) return (args, keywords) => (keywords.size > 0 ? dependsOnContent() : method(text, args));
  return typeof name !== 'string' || STRING_METHODS.has(name) ? dependsOnContent() : undefined;
}
