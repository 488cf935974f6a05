import { expect, test } from 'vitest';
import { descriptorIn, withDescriptor } from './same-table';

const descriptor = { files: [], readOptions: {} };
const table = { key: 'a', descriptor };

test.each([
  ['as the input', table],
  ['in it', { table, rowIds: [1] }],
  ['in a scan’s task', { task: { table, derived: [] }, input: { columns: ['descriptor'] } }],
  ['beside held rows', { rows: { version: 1 }, input: { table } }],
])('a table %s travels without its descriptor, and gets it back', (_, input) => {
  const before = structuredClone(input);
  const sent = structuredClone(withDescriptor(input, undefined));
  expect(descriptorIn(input)).toBe(descriptor);
  expect(descriptorIn(sent)).toBeUndefined();
  expect(withDescriptor(sent, descriptor)).toEqual(before);
  expect(input).toEqual(before);
});

test.each([undefined, null, 'key', [table], { input: null }, { tokenizer: { key: 'a' } }])(
  '%j names no table',
  (input) => {
    expect(descriptorIn(input)).toBeUndefined();
  },
);
