import { expect } from 'vitest';
import type { Tokenizer } from '../../src/lib/tokenizer/types';
import { type Result, resultsOf } from '../../testing/tokenizer/results';

/** `BATCHGLASS_FUZZ=20` makes the fuzz twenty times as long, for a closer look after a change to the core. */
export const FUZZ_SCALE = Number(process.env.BATCHGLASS_FUZZ ?? 1);

/** Reports the shortest text that differs. */
export function expectSameResults(tokenizer: Tokenizer, texts: string[], expected: Result[]): void {
  expect(tokenizer.info.engine).toBe('wasm');
  const ours = resultsOf(tokenizer, texts);
  const differing = [...texts.keys()].filter(
    (index) => JSON.stringify(ours[index]) !== JSON.stringify(expected[index]),
  );
  const [index = 0] = differing.sort((a, b) => texts[a]!.length - texts[b]!.length);
  const shown = texts[index]!.slice(0, 300).replace(/[^ -~]/gu, (char) => `\\u{${char.codePointAt(0)!.toString(16)}}`);
  const flat = (result: Result) => Object.entries(result).map(([key, value]) => `${key}: ${String(value)}`);
  expect(flat(ours[index]!), `${differing.length} texts differ, such as "${shown}"`).toEqual(flat(expected[index]!));
  expect(differing).toEqual([]);
}
