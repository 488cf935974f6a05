import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeText, MarkFinder, splitItems, splitMembers } from './json-marks';

const encode = (value: unknown, indent?: number) => new TextEncoder().encode(JSON.stringify(value, null, indent));
const parse = (bytes: Uint8Array): unknown => JSON.parse(decodeText(bytes));
const tricky = fc.string({ unit: fc.constantFrom(...'"\\{}[],: aé') });
const values = fc.array(fc.oneof(fc.jsonValue(), tricky, fc.dictionary(tricky, fc.array(tricky))));

test('items and members equal those of JSON.parse', () => {
  const agree = (items: unknown[], indent: number) => {
    const object = Object.fromEntries(items.map((item, index) => [`"${index}":`, item]));
    const members = Array.from(splitMembers(encode(object, indent)), ([key, bytes]) => [key, parse(bytes)]);
    expect(splitItems(encode(items, indent)).map(parse)).toEqual(parse(encode(items)));
    expect(Object.fromEntries(members)).toEqual(parse(encode(object)));
  };
  fc.assert(fc.property(values, fc.nat(2), agree), { seed: 1 });
});

test('the marks do not depend on where the chunks end', () => {
  const marksOf = (bytes: Uint8Array, chunkBytes: number) => {
    const [finder, marks] = [new MarkFinder(), [] as number[][]];
    finder.maxDepth = 2;
    for (let start = 0; start < bytes.length; start += chunkBytes) {
      finder.push(bytes.subarray(start, start + chunkBytes), (mark, depth, at) =>
        marks.push([mark, depth, start + at]),
      );
    }
    return marks;
  };
  const agree = (items: unknown[], size: number) => {
    expect(marksOf(encode(items), size)).toEqual(marksOf(encode(items), Infinity));
  };
  fc.assert(fc.property(values, fc.integer({ min: 1, max: 7 }), agree), { seed: 2 });
});

test.each(['', '{', '{"a"}', '{"a":1,}', '{"a":1:2}', '{1:2}', '{"a":1]', '{"a":1}{}', 'x{"a":1}', '{"a":"1}'])(
  '%j is refused',
  (text) => expect(() => splitMembers(new TextEncoder().encode(text))).toThrow(/JSON/),
);
