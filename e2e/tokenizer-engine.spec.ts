// What only a browser can show of the engine: that each way of running a tokenizer works in a worker, under the policy.
import type { Page } from '@playwright/test';
import { writeModelProto } from '../src/lib/tokenizer/sentencepiece/model-proto';
import { nmtNfkcSpec } from '../src/lib/tokenizer/sentencepiece/nmt-nfkc';
import { expect, openFiles, test } from './support/app';

async function expectIds(page: Page, text: string, ids: string): Promise<void> {
  await page.getByRole('textbox', { name: 'Text', exact: true }).fill(text);
  await expect(page.getByRole('group', { name: 'Token ids' })).toHaveText(ids);
}

test('a dropped SentencePiece model runs in the WASM engine, with its normalizer', async ({ page }) => {
  const words = ['▁fine', '▁day'].map((piece) => ({ piece, score: -1, type: 'normal' as const }));
  const content = writeModelProto({
    pieces: [{ piece: '<unk>', score: 0, type: 'unknown' }, ...words],
    trainerSpec: { model_type: 'word' },
    normalizerSpec: await nmtNfkcSpec(),
  });
  await page.goto('/');
  await openFiles(page, { name: 'words.model', content });
  await expectIds(page, 'ﬁne   so very day', '1 0 2');
  await expect(page.getByText('WASM engine')).toBeVisible();
});

test('a pattern beyond the engine runs in transformers.js, and the page says why', async ({ page }) => {
  const content = JSON.stringify({
    version: '1.0',
    pre_tokenizer: { type: 'Split', pattern: { Regex: '(.)\\1' }, behavior: 'Isolated', invert: false },
    model: { type: 'BPE', vocab: { a: 0, b: 1, ab: 2, bb: 3 }, merges: ['a b', 'b b'] },
  });
  await page.goto('/');
  await openFiles(page, { name: 'tokenizer.json', content });
  await expectIds(page, 'abbab', '0 3 2');
  await expect(page.getByText('This tokenizer runs in transformers.js')).toContainText('pre_tokenizer.pattern.Regex');
});
