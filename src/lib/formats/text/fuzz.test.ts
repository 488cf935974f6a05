import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { readTextFile } from '../../../../testing/text-files';
import { AppError } from '../../errors';
import { parseJson } from '../../json/parse';
import { DELIMITERS, type ReadOptions } from '../../recipe/read-options';
import { encodeUtf8 } from '../../text/text-batch';
import { syntaxOf } from './layout';

const RUNS = { seed: 3, numRuns: 300 };
const awkward = (maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...'"",,;\t\n\n\r \\[]{}:a1é😀'), maxLength, size: 'max' });

test('reads back any table that Papa Parse writes', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(awkward(8), awkward(8)), { minLength: 1 }),
      fc.constantFrom(...DELIMITERS),
      fc.constantFrom('\n', '\r\n', '\r'),
      async (pairs, delimiter, newline) => {
        const data = pairs.map(([left, right]) => [left, 'key', right]);
        const content = Papa.unparse([['a', 'b', 'c'], ...data], { delimiter, newline });
        const { rows } = await readTextFile('a.csv', content, { delimiter, quoted: true });
        expect(rows.map((row) => row.map((cell) => (cell === null ? '' : String(cell as string))))).toEqual(data);
      },
    ),
    RUNS,
  ));

test('reads back any JSON values, as lines and as an array', () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.jsonValue({ stringUnit: 'grapheme' }), { minLength: 2 }), async (values) => {
      const records = values.map((value) => JSON.stringify({ a: [value] }));
      const expected = values.map((value) => [[parseJson(JSON.stringify(value))]]);
      expect((await readTextFile('a', records.join('\n'))).rows).toEqual(expected);
      expect((await readTextFile('a', `[${records.join(',')}]`)).rows).toEqual(expected);
    }),
    RUNS,
  ));

test.each<ReadOptions>([
  { format: 'jsonl' },
  { format: 'json' },
  { format: 'csv' },
  { format: 'csv', trim: true },
  { format: 'text', rowUnit: 'line' },
  { format: 'text', rowUnit: 'paragraph' },
])('finds the same records wherever a chunk ends: %j', (options) => {
  const syntax = syntaxOf({ options, dataStart: 0, names: [], warnings: [] });
  fc.assert(
    fc.property(awkward(30), (text) => {
      const bytes = encodeUtf8(text);
      const whole = syntax.split(bytes, true).bounds;
      for (let cut = 0; cut <= bytes.length; cut++) {
        const { bounds, consumed } = syntax.split(bytes.subarray(0, cut), false);
        const rest = syntax.split(bytes.subarray(consumed), true).bounds.map((bound) => bound + consumed);
        expect(String([...bounds, ...rest])).toBe(String(whole));
        expect(String(syntax.split(bytes.subarray(0, consumed), true).bounds)).toBe(String(bounds));
      }
    }),
    RUNS,
  );
});

test('gives a damaged file either all its rows or an error of our own', () => {
  const seeds = ['a,b\n"x\ny",1\nz,2\n', '{"a": [1, {"b": "c"}]}\n{"a": 2}\n', '{"k": [{"a": "b"}, {"a": 1}]}'];
  const files = seeds.flatMap((seed) => [Buffer.from(seed), gzipSync(seed), Buffer.from(seed, 'utf16le')]);
  const edits = fc.array(fc.tuple(fc.nat(), fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('"\n,[]{}')))), {
    maxLength: 4,
  });
  return fc.assert(
    fc.asyncProperty(fc.constantFrom(...files), edits, fc.nat(80), async (file, changes, length) => {
      const bytes = Buffer.from(file);
      for (const [position, byte] of changes) bytes[position % bytes.length] = byte;
      const outcome = await readTextFile('a', bytes.subarray(0, length)).then(
        ({ rows, table }) => rows.length === table.status().rowCount,
        (error: unknown) => error instanceof AppError && !/undefined|not a function|bounds/.test(error.message),
      );
      expect(outcome).toBe(true);
    }),
    { ...RUNS, numRuns: 1000 },
  );
});
