// The normalizers that are driven by Unicode tables. The tables are the reference's own, not the browser's.
import { CharRule, FormEntry, Grapheme } from '../../../wasm/tokenizer/codes';
import type { TokenizerCore } from '../../../wasm/tokenizer/core';
import type { CharTable, Step } from '../../../wasm/tokenizer/exports';
import { addFlags, type CharRanges, graphemeChars, setEntries } from '../char-ranges';
import maps from '../generated/char-maps.json' with { type: 'json' };

const HANGUL_SYLLABLES: CharRanges = [0xac00, 0xd7a4];
const HANGUL_VOWELS_AND_TRAILS: CharRanges = [0x1161, 0x1176, 0x11a8, 0x11c3];

const codeOf = (text: string) => text.codePointAt(0)!;
/** An entry of the generated maps is a character, followed by what it becomes. */
const resultOf = (entry: string) => entry.slice(codeOf(entry) > 0xffff ? 2 : 1);

export interface CharRules {
  lowercase?: boolean;
  pad?: CharRanges;
  toSpace?: CharRanges;
  remove?: CharRanges;
}

export function charMapStep(core: TokenizerCore, { lowercase, pad = [], toSpace = [], remove = [] }: CharRules): Step {
  const entries = lowercase ? maps.lowercase : [];
  const rules = core.charTable((table) => {
    for (const [index, entry] of entries.entries()) table[codeOf(entry)] = CharRule.FirstReplacement + index;
    setEntries(table, pad, CharRule.PadWithSpaces);
    setEntries(table, toSpace, CharRule.FirstReplacement + entries.length);
    setEntries(table, remove, CharRule.Remove);
  });
  return core.wasm.newCharMap(rules, core.strings([...entries.map(resultOf), ' ']));
}

export function normalFormStep(core: TokenizerCore, form: 'NFC' | 'NFD' | 'NFKC' | 'NFKD'): Step {
  const compatible = form.includes('K') ? maps.compatible : [];
  const decompositions = [...maps.canonical, ...compatible];
  const triples = form.endsWith('C') ? maps.compositions.map((entry) => Array.from(entry, codeOf)) : [];

  const entries = core.charTable((table) => {
    for (const entry of decompositions) table[codeOf(entry)] = FormEntry.Unstable;
    // A composite comes back as it was, so it can stay.
    for (const [composite] of triples) table[composite!] = 0;
    for (const entry of compatible) table[codeOf(entry)] = FormEntry.Unstable;
    for (const [, , second] of triples) table[second!] = FormEntry.Unstable;
    setEntries(table, triples.length > 0 ? HANGUL_VOWELS_AND_TRAILS : HANGUL_SYLLABLES, FormEntry.Unstable);
    for (const [combiningClass, marks] of Object.entries(maps.combiningClasses)) {
      for (const mark of marks) table[codeOf(mark)] = FormEntry.Unstable | Number(combiningClass);
    }
  });
  const numbers = core.charTable((table) => {
    for (const [index, entry] of decompositions.entries()) table[codeOf(entry)] = index + 1;
  });
  return core.wasm.newNormalForm(
    entries,
    numbers,
    core.strings(decompositions.map(resultOf)),
    core.ints(triples.flat()),
  );
}

export function graphemeTable(core: TokenizerCore): CharTable {
  return core.charTable((table) => {
    const mark = (name: Parameters<typeof graphemeChars>[0], flags: number) =>
      addFlags(table, graphemeChars(name), flags);
    mark('Control', Grapheme.Control);
    addFlags(table, [0x0a, 0x0b, 0x0d, 0x0e], Grapheme.Control);
    mark('Extend', Grapheme.Extend);
    mark('ZWJ', Grapheme.Joiner);
    mark('SpacingMark', Grapheme.SpacingMark);
    mark('Prepend', Grapheme.Prepend);
    mark('Regional_Indicator', Grapheme.RegionalIndicator);
    mark('L', Grapheme.StartsWithLead | Grapheme.EndsWithLead);
    mark('V', Grapheme.StartsWithVowel | Grapheme.EndsWithVowel);
    mark('T', Grapheme.StartsWithTrail | Grapheme.EndsWithTrail);
    mark('LV', Grapheme.StartsWithLead | Grapheme.EndsWithVowel);
    mark('LVT', Grapheme.StartsWithLead | Grapheme.EndsWithTrail);
    mark('Pictographic', Grapheme.Pictographic);
    mark('IndicConsonant', Grapheme.IndicConsonant);
    mark('IndicLinker', Grapheme.IndicLinker);
    mark('IndicExtend', Grapheme.IndicExtend);
  });
}
