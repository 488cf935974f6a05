import fc from 'fast-check';
import { expect, test } from 'vitest';
import { filterProblem, keyTest, rulesOut } from './conditions';
import { describeCondition } from './describe';
import { newDraft, toDraft, toFilter } from './draft';
import { parseKey } from './keys';

const column = (kind: string) => ({ name: 'x', type: { kind }, typeName: kind });

test('statistics rule out a row group only if no row of it passes', () => {
  const number = fc.integer({ min: -4, max: 4 });
  const optional = <Item>(item: fc.Arbitrary<Item>) => fc.option(item, { nil: undefined });
  const filters = fc.oneof(
    fc.record({
      kind: fc.constant('range'),
      min: optional(number),
      max: optional(number),
      excludeMin: fc.boolean(),
      excludeMax: fc.boolean(),
    }),
    fc.record({ kind: fc.constant('oneOf'), values: fc.array(fc.oneof(number, fc.constant('NaN')), { maxLength: 2 }) }),
    fc.record({ kind: fc.constant('null') }),
  );
  let ruledOut = 0;
  fc.assert(
    fc.property(
      filters,
      fc.boolean(),
      fc.array(fc.oneof(number, fc.constantFrom(null, NaN)), { minLength: 1, maxLength: 4 }),
      (filter, invert, values) => {
        const numbers = values.filter(Number.isFinite);
        const bounds = numbers.length > 0 ? { min: Math.min(...numbers), max: Math.max(...numbers) } : {};
        const statistics = {
          ...bounds,
          rowCount: values.length,
          nullCount: values.filter((value) => value === null).length,
        };
        const passes = (value) =>
          invert !==
          (filter.kind === 'null' ? value === null : value !== null && keyTest(filter, { kind: 'float' })(value));
        const skipped = rulesOut({ ...filter, column: 'x', invert }, { kind: 'float' }, statistics);
        ruledOut += Number(skipped);
        expect(skipped && values.some(passes)).toBe(false);
      },
    ),
    { seed: 1, numRuns: 2000 },
  );
  expect(ruledOut).toBeGreaterThan(200);
});

test.each([
  ['timestamp', '1970-01-01T01:00:00.000000001+01:00', 1n],
  ['timestamp', '1969-12-31 23:59', -60_000_000_000n],
  ['date', '0001-01-01', -719_162n * 86_400_000_000_000n],
  ['date', '1971', 365n * 86_400_000_000_000n],
  ['time', '0:00:01.5', 1_500_000_000n],
  ['duration', '-PT0.25S', -250_000_000n],
  ['integer', '-9223372036854775807', -9_223_372_036_854_775_807n],
  ['float', '-inf', -Infinity],
])('a %s typed as %s is read exactly', (kind, text, key) => {
  expect(parseKey({ kind }, text)).toBe(key);
});

test.each([
  ['integer', { kind: 'range', min: '12x' }, 'x: "12x" is not a number.'],
  ['date', { kind: 'range', max: '2023-02-29' }, 'x: "2023-02-29" is not a date such as 2024-03-31.'],
  ['boolean', { kind: 'oneOf', values: ['yes'] }, 'x: "yes" is not true or false.'],
  ['float', { kind: 'range', by: 'length', min: 1 }, 'x: Its values have no length.'],
  ['string', { kind: 'null', path: ['y'] }, 'x.y: There is no such field. Remove what names it.'],
])('a filter that does not suit a %s is refused', (kind, filter, message) => {
  expect(filterProblem({ column: 'x', ...filter }, column(kind))).toBe(message);
});

test.each([
  ['integer', { test: 'range', min: '512', excludeMin: true }, 'x > 512'],
  ['integer', { test: 'equals', text: '9007199254740993' }, 'x = 9007199254740993'],
  ['string', { test: 'length', min: '2', max: '20000' }, '2 ≤ x length ≤ 20,000'],
  ['string', { test: 'oneOf', text: 'a\n b\nc\nd' }, 'x in "a", " b", "c" and 1 more'],
  ['json', { test: 'oneOf', text: 'true\n"true"\nword', path: ['key'] }, 'x.key in true, "true", "word"'],
  ['string', { test: 'regex', text: '^a', invert: true }, 'x matches /^a/'],
])('the form makes a filter on a %s, and shows it again', (kind, typed, words) => {
  const draft = { ...newDraft('x', { kind }), ...typed };
  const filter = toFilter(draft, { kind });
  expect(describeCondition(filter)).toBe(words);
  expect(toDraft(filter, { kind })).toEqual(draft);
});
