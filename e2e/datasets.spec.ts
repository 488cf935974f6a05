import type { Page } from '@playwright/test';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import {
  cell,
  expect,
  expectRowCount,
  grid,
  jsonLines,
  openFiles,
  openFolder,
  test,
  type TestFile,
} from './support/app';

const golden = (name: string) => resolve(import.meta.dirname, '../src/lib/formats/golden', name);
const PAGES = golden('pages-v1.parquet');

/** Each file is a copy of a path, or else the text given. */
function writeFolder(root: string, files: Record<string, string | { text: string }>): string {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    if (typeof content === 'string') copyFileSync(content, join(root, path));
    else writeFileSync(join(root, path), content.text);
  }
  return root;
}

async function goToLastRow(page: Page): Promise<void> {
  await grid(page).focus();
  await page.keyboard.press('End');
}

test('Parquet and Arrow files give exact values, and their details', async ({ page }) => {
  await page.goto('/');
  await openFiles(page, golden('types.parquet'));
  await expectRowCount(page, 6);
  await expect(cell(page, 0, 'int64')).toHaveText('-9223372036854775808');
  await cell(page, 0, 'int64').click();
  await expect(page.getByText('2262-04-11T23:47:16.854775807Z').first()).toBeAttached();
  await expect(page.getByText(`${'9'.repeat(28)}.${'9'.repeat(10)}`).first()).toBeAttached();

  await openFiles(page, golden('pages-zstd.arrows'));
  await expectRowCount(page, 300);
  await goToLastRow(page);
  await expect(cell(page, 299, 'id')).toHaveText('299');

  await openFiles(page, golden('pages-indexed.parquet'));
  await page.getByRole('button', { name: 'Details of pages-indexed.parquet' }).click();
  const details = page.getByRole('dialog');
  await expect(details.getByRole('row', { name: /^1 200 100 .* yes$/ })).toBeVisible();
  await expect(details.getByRole('row', { name: /^text uncompressed .*RLE_DICTIONARY/ })).toBeVisible();
});

test('each kind of bad file has its own alert, and what was open stays open', async ({ page }) => {
  await page.goto('/');
  await openFiles(page, PAGES);
  await expectRowCount(page, 300);
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 9\n`;
  const cases: [TestFile, RegExp][] = [
    [{ name: 'empty.parquet', content: '' }, /empty\.parquet: The file is empty/],
    [{ name: 'cut.parquet', content: readFileSync(PAGES).subarray(0, 5000) }, /cut\.parquet: .*truncated/],
    [{ name: 'note.parquet', content: 'Not found' }, /note\.parquet: This is not a Parquet file/],
    [{ name: 'pointer.parquet', content: pointer }, /pointer\.parquet: .*Git LFS pointer/],
    [{ name: 'page.jsonl', content: '<!doctype html><title>Sign in</title>' }, /page\.jsonl: .*HTML page/],
    [golden('encrypted.parquet'), /encrypted\.parquet: .*encrypted/],
  ];
  for (const [file, message] of cases) {
    await openFiles(page, file);
    await expect(page.getByRole('alert').filter({ hasText: message })).toBeVisible();
    await expect(cell(page, 1, 'id')).toHaveText('1');
  }
});

test('a corrupt page marks its cells, and the rest stay readable', async ({ page }) => {
  const content = readFileSync(golden('pages-indexed.parquet'));
  content[content.indexOf('row 1 ')]! ^= 1;
  await page.goto('/');
  await openFiles(page, { name: 'flipped.parquet', content });
  await cell(page, 1, 'id').click();
  await expect(page.getByText(/flipped\.parquet, row group 0, column text: .* checksum/).first()).toBeVisible();
  await goToLastRow(page);
  await expect(cell(page, 299, 'text')).toContainText('row 299');
});

test('a file that changes on disk says so', async ({ page }, testInfo) => {
  const path = join(writeFolder(testInfo.outputPath(), { 'moving.parquet': PAGES }), 'moving.parquet');
  await page.goto('/');
  await openFiles(page, path);
  await expect(cell(page, 1, 'id')).toHaveText('1');
  writeFileSync(path, 'something else');
  await goToLastRow(page);
  await expect(
    page.getByRole('alert').filter({ hasText: /moving\.parquet: The file has changed on disk/ }),
  ).toBeVisible();
});

test('loose files of several formats are one table, and a bad one is named', async ({ page }) => {
  await page.goto('/');
  await openFiles(page, PAGES, jsonLines([{ text: 'last', id: -1 }], 'z.jsonl'), { name: 'q.parquet', content: '' });
  await expectRowCount(page, 301);
  await expect(page.getByText(/q\.parquet: The file is empty/)).toBeVisible();
  await goToLastRow(page);
  await expect(cell(page, 300, 'text')).toHaveText('last');
});

test("a folder in The Vault's layout has facets, and names its missing shard", async ({ page }, testInfo) => {
  const folder = writeFolder(testInfo.outputPath('vault'), {
    'data/train/small/python-00000-of-00002.parquet': PAGES,
    'data/train/small/python-00001-of-00002.parquet': PAGES,
    'data/train/medium/python-00001-of-00002.parquet': PAGES,
    'data/train/small/c-00000-of-00001.parquet': PAGES,
    'data/test/c-00000-of-00001.parquet': PAGES,
  });
  await page.goto('/?config=python&split=train');
  await openFolder(page, folder);
  await expectRowCount(page, 900);
  await expect(page.getByText('data/train/medium/python-00000-of-00002.parquet is missing')).toBeVisible();
  await page.getByRole('button', { name: 'Config: python' }).click();
  await page.getByRole('checkbox', { name: 'c', exact: true }).click();
  await expectRowCount(page, 1200);
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: /^Split: / }).click();
  await page.getByRole('button', { name: 'All', exact: true }).click();
  await expectRowCount(page, 1500);
});

test('a save_to_disk folder opens with its splits', async ({ page }, testInfo) => {
  const state = { text: JSON.stringify({ _data_files: [{ filename: 'data-00000-of-00001.arrow' }] }) };
  const folder = writeFolder(testInfo.outputPath('saved'), {
    'dataset_dict.json': { text: '{"splits": ["train", "holdout"]}' },
    'train/state.json': state,
    'train/data-00000-of-00001.arrow': golden('pages-zstd.arrows'),
    'train/cache-0a.arrow': golden('pages-zstd.arrows'),
    'holdout/state.json': state,
    'holdout/data-00000-of-00001.arrow': golden('dictionaries.arrows'),
  });
  await page.goto('/');
  await openFolder(page, folder);
  await expectRowCount(page, 300);
  await page.getByRole('button', { name: 'Split: train' }).click();
  await page.getByRole('button', { name: 'holdout' }).click();
  await expectRowCount(page, 9);
  await expect(cell(page, 3, 'word')).toHaveText('c');
});
