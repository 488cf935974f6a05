import { expect, test } from 'vitest';
import { clipValue } from './clip';
import type { FindMatches } from './display';
import { previewCell } from './preview';

const STRING = { kind: 'string' } as const;
const findNeedle: FindMatches = (text) => Array.from(text.matchAll(/needle/g), ({ index }) => [index, index + 6]);

test('null, empty and the word null are three things', () => {
  expect([null, '', 'null'].map((value) => previewCell(value, STRING).kind)).toEqual(['null', 'empty', 'value']);
});

test('numbers and labels are exact', () => {
  expect(previewCell(9007199254740993n, { kind: 'integer' }).text).toBe('9007199254740993');
  expect(previewCell(1, { kind: 'float' }).text).toBe('1.0');
  const label = { kind: 'label', names: ['neg', 'pos'] } as const;
  expect(previewCell([1n, -1n, null], { kind: 'list', item: label }).text).toBe('[pos, unlabelled, null]');
});

test('the preview moves to a match, also inside a nested value', () => {
  const long = `${'😀'.repeat(5000)}x needle\nand needle`;
  for (const value of [long, [new Map([['text', long]])]]) {
    const { text, matches } = previewCell(value, STRING, findNeedle);
    expect(matches!.map(([start, end]) => text.slice(start, end))).toEqual(['needle', 'needle']);
    expect(text).toMatch(/^…(😀)+x needle↵and needle$/u);
  }
});

test('clipping bounds a huge value, and never splits a character', () => {
  expect(clipValue('a😀b', 2)).toEqual({ value: 'a', clipped: true });
  expect(clipValue(['ab', 'cd'], 100)).toEqual({ value: ['ab', 'cd'], clipped: false });
  const { value, clipped } = clipValue(
    Array.from({ length: 100_000 }, () => 1n),
    80,
  );
  expect([value, clipped]).toEqual([Array.from({ length: 10 }, () => 1n), true]);
});
