import { beforeAll, describe, expect, test } from 'vitest';
import { openTokenizer } from '../../src/lib/tokenizer/open';
import { fuzzTexts } from '../../testing/tokenizer/fuzz';
import { ADDED_STRINGS, CLASS_SPLITTERS, NORMALIZERS } from '../../testing/tokenizer/json-cases';
import { jsonSource, tokenizerJson, WORDS_MODEL } from '../../testing/tokenizer/models';
import type { Result } from '../../testing/tokenizer/results';
import { expectSameResults, FUZZ_SCALE } from './compare';
import { CASES, reference } from './reference';

describe('on seeded fuzz', () => {
  const texts = fuzzTexts(11, 200 * FUZZ_SCALE, ADDED_STRINGS);
  let expected: Result[][];
  beforeAll(async () => {
    expected = await reference(CASES.map(({ files }) => ({ ...files, texts })));
  });

  test.each(CASES.map((entry, index) => ({ ...entry, index })))('$name', async ({ source, index }) => {
    expectSameResults(await openTokenizer(source), texts, expected[index]!);
  });
});

describe('across Unicode', () => {
  // Each character that Node knows, apart from private use, thinned out in an ordinary run. Marks always stay, with
  // the block where new ones keep arriving.
  const stride = FUZZ_SCALE > 1 ? 1 : 23;
  const chars = Array.from({ length: 0x110000 }, (_, code) => String.fromCodePoint(code)).filter(
    (char, code) =>
      (code % stride === 0 || /\p{M}/u.test(char) || (code >= 0x1ab0 && code < 0x1b00)) &&
      !/[\p{Cs}\p{Co}]/u.test(char) &&
      (code < 0x20000 || /\P{Cn}/u.test(char)),
  );
  const inContext = (context: (char: string) => string) =>
    Array.from({ length: Math.ceil(chars.length / 50) }, (_, row) =>
      chars
        .slice(50 * row, 50 * row + 50)
        .map(context)
        .join(''),
    );

  test('normalizers', async () => {
    const texts = inContext((char) => `ª${char}|${char}ª|a${char}\u0323|`);
    const cases = Object.entries(NORMALIZERS).map(([name, normalizer]) => ({
      name,
      fields: { normalizer, model: WORDS_MODEL },
    }));
    const expected = await reference<string>(
      cases.map(({ fields }) => ({ json: tokenizerJson(fields), texts, only: 'normalized' })),
    );
    for (const [index, { name, fields }] of cases.entries()) {
      const tokenizer = await openTokenizer(jsonSource(fields));
      const row = Math.max(
        0,
        texts.findIndex((text, at) => tokenizer.stages(text).normalized !== expected[index]![at]),
      );
      expect
        .soft(tokenizer.stages(texts[row]!).normalized.split('|').map(encodeURIComponent), name)
        .toEqual(expected[index]![row]!.split('|').map(encodeURIComponent));
    }
  });

  test('pre-tokenizers', async () => {
    const texts = inContext((char) => `a${char}A1${char}!${char} '${char}`);
    const cases = Object.entries(CLASS_SPLITTERS).map(([name, pre_tokenizer]) => ({
      name,
      fields: { pre_tokenizer, model: WORDS_MODEL },
    }));
    const expected = await reference<number[]>(
      cases.map(({ fields }) => ({ json: tokenizerJson(fields), texts, only: 'preTokens' })),
    );
    for (const [index, { name, fields }] of cases.entries()) {
      const tokenizer = await openTokenizer(jsonSource(fields));
      const lengths = (text: string) => tokenizer.stages(text).preTokens.map((word) => Array.from(word).length);
      expect
        .soft(
          texts.filter((text, at) => String(lengths(text)) !== String(expected[index]![at])),
          name,
        )
        .toEqual([]);
    }
  });
});
