import type { Page } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { realTokenizerFolder } from '../../testing/real-tokenizers';
import { benchmarkCorpus } from '../corpus';
import { withApp } from '../support/browser';
import { median, type Figure } from '../support/figures';

const TEXT_CHARS = 1_000_000;
const KEYSTROKES = 15;
const VOCABULARY_SIZE = 900_000;

const milliseconds = (ms: number): string => `${Math.round(ms)} ms`;

/** In the page: pastes into the text area, and times the next frame and the new counts. */
function timeEdit(pasted: string): Promise<{ frameMs: number; countsMs: number }> {
  const area = document.querySelector('textarea')!;
  const counts = () => Array.from(document.querySelectorAll('output'), (output) => output.textContent).join();
  const [before, startMs] = [counts(), performance.now()];
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', pasted);
  area.focus();
  if (area.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }))) {
    document.execCommand('insertText', false, pasted);
  }
  return new Promise((resolve) => {
    let frameMs: number | undefined;
    const check = () => {
      frameMs ??= performance.now() - startMs;
      if (counts() === before) requestAnimationFrame(check);
      else resolve({ frameMs, countsMs: performance.now() - startMs });
    };
    requestAnimationFrame(() => setTimeout(check));
  });
}

async function longText(page: Page): Promise<Figure[]> {
  const lines = readFileSync(await benchmarkCorpus(), 'utf8').split('\n', 2000);
  const text = lines
    .map((line) => (JSON.parse(line) as { text: string }).text)
    .join('\n')
    .slice(0, TEXT_CHARS);
  await page.getByLabel('Open files').setInputFiles(join(await realTokenizerFolder('gpt2'), 'tokenizer.json'));
  await page.getByText('Round trip exact').waitFor();
  const paste = await page.evaluate(timeEdit, text);
  const keys = [];
  for (let key = 0; key < KEYSTROKES; key++) keys.push(await page.evaluate(timeEdit, 'x'));
  const name = `A text of ${(text.length / 1e6).toFixed(1)} million characters, GPT-2`;
  return [
    { name: `${name}: paste to counts`, ours: milliseconds(paste.countsMs) },
    { name: 'The same: keystroke to the next frame', ours: milliseconds(median(keys.map(({ frameMs }) => frameMs))) },
    {
      name: 'The same: keystroke to new tokens and counts',
      ours: milliseconds(median(keys.map(({ countsMs }) => countsMs))),
    },
  ];
}

async function largeVocabulary(page: Page): Promise<Figure[]> {
  const words = Array.from({ length: VOCABULARY_SIZE }, (_, id) => (Math.imul(id, 0x9e3779b1) >>> 0).toString(36));
  const model = {
    type: 'WordLevel',
    unk_token: words[0],
    vocab: Object.fromEntries(words.map((word, id) => [word, id])),
  };
  const buffer = Buffer.from(
    JSON.stringify({ version: '1.0', added_tokens: [], pre_tokenizer: { type: 'Whitespace' }, model }),
  );
  await page.getByLabel('Open files').setInputFiles({ name: 'tokenizer.json', mimeType: 'application/json', buffer });
  await page.getByText('WordLevel · 900,000 tokens').waitFor();
  const timed = async (name: string, act: () => Promise<void>, firstWord: string): Promise<Figure> => {
    const startMs = performance.now();
    await act();
    await page.waitForFunction((word) => document.querySelector('tbody bdi')?.textContent === word, firstWord);
    return { name: `A vocabulary of 900,000: ${name}`, ours: milliseconds(performance.now() - startMs) };
  };
  const sortByToken = () => page.getByRole('button', { name: 'Token', exact: true }).click();
  const sorted = words.toSorted();
  const open = await timed('first page', () => page.getByRole('radio', { name: 'Vocabulary' }).check(), words[0]!);
  const search = await timed(
    'first search',
    () => page.getByLabel('Find a token').fill('zzz'),
    words.find((word) => word.includes('zzz'))!,
  );
  await timed('all again', () => page.getByLabel('Find a token').fill(''), words[0]!);
  // The word of id 0 is the least too, so it is the second click, for descending order, that shows.
  const sort = await timed('first sort by token', () => sortByToken().then(sortByToken), sorted.at(-1)!);
  return [open, search, sort];
}

export default async function playground(): Promise<Figure[]> {
  return [...(await withApp(({ page }) => longText(page))), ...(await withApp(({ page }) => largeVocabulary(page)))];
}
