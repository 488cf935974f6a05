import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rowHash } from '../random';
import { sampleRows } from './sample';
import { sortRound } from './sort';
import { collectKeys, TIER } from './sort-keys';
import { sortRows } from './sort-rows';

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);

test('keys are sorted stably, with nulls last, however little of each a round may hold', async () => {
  // Long shared prefixes, zero bytes, and keys that end where a round does.
  const key = fc
    .tuple(fc.constantFrom(0, 19, 20, 40, 45), fc.array(fc.constantFrom(0, 1, 255), { maxLength: 3 }))
    .map(([shared, rest]) => Uint8Array.from([...upTo(shared), ...rest]));
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.option(key), { maxLength: 120, size: 'max' }),
      fc.boolean(),
      fc.constantFrom(1, 1e6),
      async (keys, descending, budgetBytes) => {
        const rowIds = upTo(keys.length).filter((rowId) => rowId % 5 !== 1);
        const readKeys = async (wanted, window) => {
          const halves = [wanted.slice(wanted.length >> 1), wanted.slice(0, wanted.length >> 1)];
          return halves.map((half) => collectKeys((rowId) => keys[rowId] ?? TIER.null, 0, half, window));
        };
        const present = rowIds
          .filter((rowId) => keys[rowId])
          .sort((a, b) => Buffer.compare(keys[a], keys[b]) * (descending ? -1 : 1));
        const sorted = await sortRows(Uint32Array.from(rowIds), descending, { readKeys, sortRound }, budgetBytes);
        expect(Array.from(sorted)).toEqual([...present, ...rowIds.filter((rowId) => !keys[rowId])]);
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});

test('a sample is the rows with the lowest hashes', () => {
  fc.assert(
    fc.property(fc.nat(3000), fc.integer({ min: 1, max: 3500 }), fc.nat(2 ** 32 - 1), (count, size, seed) => {
      const lowest = (rowIds: number[]) =>
        rowIds
          .toSorted((a, b) => rowHash(seed, a) - rowHash(seed, b))
          .slice(0, size)
          .sort((a, b) => a - b);
      const some = upTo(count).map((index) => 3 * index + 1);
      expect(Array.from(sampleRows(count, { size, seed }))).toEqual(lowest(upTo(count)));
      expect(Array.from(sampleRows(Uint32Array.from(some), { size, seed }))).toEqual(lowest(some));
    }),
    { seed: 2, numRuns: 30 },
  );
});
