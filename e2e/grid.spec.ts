import type { Page } from '@playwright/test';
import { writeFile } from 'node:fs/promises';
import { cell, expect, expectRowCount, grid, jsonLines, openFiles, test } from './support/app';

const firstPosition = async (page: Page) =>
  Number(await grid(page).getByRole('row').nth(1).getAttribute('aria-rowindex')) - 2;
const clipboard = (page: Page) => page.evaluate(() => navigator.clipboard.readText());
const panel = (page: Page, row: string) => page.getByRole('region', { name: `Row ${row}`, exact: true });

test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

test('every one of a billion rows is reachable, and the wheel never leaps', async ({ page }) => {
  await page.goto('/?row=777777777');
  await openFiles(page, 'e2e/fixtures/billion.parquet');
  await expectRowCount(page, 1e9);
  await expect(cell(page, 777_777_777, 'n')).toHaveText('777777777');

  const start = await firstPosition(page);
  await cell(page, 777_777_777, 'n').hover();
  for (let turn = 1; turn <= 12; turn++) {
    await page.mouse.wheel(0, 3000);
    await expect.poll(() => firstPosition(page)).toBe(start + 100 * turn);
  }

  await page.getByLabel('Go to row').fill('123,456,789');
  await page.keyboard.press('Enter');
  await expect(panel(page, '123,456,789')).toContainText('123456789');

  await grid(page).press('End');
  await expect(cell(page, 999_999_999, 'n')).toHaveText('999999999');
  await grid(page).press('Home');
  await expect(cell(page, 0, 'n')).toHaveText('0');

  await grid(page).evaluate((element) => element.scrollTo(0, element.scrollHeight / 2));
  await expect.poll(async () => Math.round((await firstPosition(page)) / 1e6)).toBe(500);
  await grid(page).evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await expect(cell(page, 999_999_999, 'n')).toBeInViewport();
});

test('the keyboard moves, opens and copies', async ({ page }) => {
  await page.goto('/');
  await openFiles(page, {
    name: 'a.jsonl',
    content: '{"id": 9007199254740993, "text": ""}\n{"id": 2, "text": "two\\nlines"}\n{"id": 3, "text": null}\n',
  });
  await expect(cell(page, 0, 'id')).toHaveText('9007199254740993');
  await expect(cell(page, 0, 'text')).toHaveText('""');
  await expect(cell(page, 2, 'text')).toHaveText('null');

  await grid(page).press('Alt+c');
  await expect.poll(() => clipboard(page)).toBe('{"id":9007199254740993,"text":""}');
  for (const key of ['ArrowDown', 'ArrowRight', 'Control+c', 'Enter']) await grid(page).press(key);
  await expect.poll(() => clipboard(page)).toBe('two\nlines');
  await expect(panel(page, '1')).toContainText('two lines');
  await page.keyboard.press('j');
  await expect(panel(page, '2')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(panel(page, '2')).toBeHidden();
});

test('columns are virtualized, and can be pinned, resized and hidden', async ({ page }) => {
  await page.goto('/');
  await openFiles(
    page,
    jsonLines([Object.fromEntries(Array.from({ length: 3000 }, (_, index) => [`c${index}`, index]))]),
  );
  const header = (name: string) => page.getByRole('columnheader', { name, exact: true });
  const choose = async (name: string, action: string) => {
    await header(name).getByRole('button', { name, exact: true }).click();
    await page.getByRole('button', { name: action, exact: true }).click();
  };
  await expect(cell(page, 0, 'c2')).toHaveText('2');
  expect(await page.getByRole('columnheader').count()).toBeLessThan(40);

  const { x, y, width } = (await header('c0').boundingBox())!;
  await page.mouse.move(x + width - 2, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + width + 98, y + 10);
  await page.mouse.up();
  expect((await cell(page, 0, 'c0').boundingBox())!.width).toBe(width + 100);

  await choose('c1', 'Hide');
  await expect(header('c1')).toBeHidden();
  await choose('c2', 'Pin');
  await grid(page).evaluate((element) => element.scrollTo(element.scrollWidth, 0));
  await expect(cell(page, 0, 'c2999')).toHaveText('2999');
  await expect(cell(page, 0, 'c2')).toBeInViewport();

  await page.getByRole('button', { name: 'Columns (1 hidden)' }).click();
  await page.getByRole('checkbox', { name: 'c1', exact: true }).check();
  await expect(grid(page)).toHaveAttribute('aria-colcount', '3001');
});

test('labels, images and audio show as such, and a remote image is not fetched', async ({ page }) => {
  await page.goto('/');
  await openFiles(page, 'e2e/fixtures/media.parquet');
  await expect(cell(page, 1, 'label')).toHaveText('unlabelled');
  await cell(page, 0, 'label').getByText('dog').click();
  await expect(panel(page, '0').getByRole('img', { name: 'blue.png' })).toHaveJSProperty('naturalWidth', 48);
  await expect(panel(page, '0').locator('audio')).toHaveJSProperty('duration', 0.5);
  await page.getByRole('button', { name: 'Next row' }).click();
  await expect(panel(page, '1')).toContainText('a.png · not stored in this file');
  await expect(panel(page, '1').locator('img')).toHaveCount(0);
});

test('the panel shows code, tool calls and trees', async ({ page }) => {
  const call = { type: 'function', function: { name: 'weather', arguments: '{"city": "Oslo"}' } };
  const messages = [
    { role: 'user', content: 'Rain?' },
    { role: 'assistant', content: null, tool_calls: [call] },
  ];
  await page.goto('/?row=0');
  await openFiles(
    page,
    jsonLines([
      { language: 'python', code: 'def one():\n    return 1', messages, meta: { a: { b: { c: { d: 'deep' } } } } },
    ]),
  );
  await expect(panel(page, '0').locator('.hljs-keyword')).toHaveText(['def', 'return']);
  await expect(panel(page, '0').locator('[data-speaker="assistant"]')).toHaveText(/weather\s*city\s*Oslo/);
  await panel(page, '0').getByRole('button', { name: 'c {1}' }).click();
  await expect(panel(page, '0').getByText('deep')).toBeVisible();
});

test('a 50 MB cell shows its start', async ({ page }, testInfo) => {
  const path = testInfo.outputPath('large.jsonl');
  await writeFile(path, `{"text": "begins ${'word '.repeat(1e7)}"}\n`);
  await page.goto('/');
  await openFiles(page, path);
  await cell(page, 0, 'text')
    .getByText(/^begins word/)
    .click();
  await expect(panel(page, '0')).toContainText('This is the start of a very large value.');
  expect(await page.evaluate(() => document.body.textContent.length)).toBeLessThan(20_000);
});

test('a table as wide as the limit opens a row, and is searched to its last column', async ({ page }) => {
  const rows = [0, 1, 2].map((row) =>
    Object.fromEntries(Array.from({ length: 20_000 }, (_, column) => [`c${column}`, `cell ${column} of ${row}`])),
  );
  await page.goto('/');
  await openFiles(page, jsonLines(rows));
  await cell(page, 1, 'c0').click();
  await expect(panel(page, '1').getByText('cell 2 of 1', { exact: true })).toBeVisible();
  await page.getByRole('searchbox', { name: 'Search' }).fill('cell 19999 of 2');
  await expectRowCount(page, 1);
  await expect(cell(page, 0, 'c0')).toHaveText('cell 0 of 2');
});

test('a row past the end says so, and the details name the schema and the files', async ({ page }) => {
  await page.goto('/?row=5');
  await openFiles(page, 'e2e/fixtures/media.parquet');
  await expect(page.getByRole('alert')).toHaveText('There is no row 5: this table has 2 rows, numbered from 0.');
  await page.getByRole('button', { name: 'Details of media.parquet' }).click();
  await expect(page.getByRole('table', { name: 'Schema' })).toContainText('int64');
  await expect(page.getByRole('dialog')).toContainText(/snappy/i);
});

test('a drop anywhere in the window opens', async ({ page }) => {
  await page.goto('/?view=tokenize');
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(['{"a": 1}\n{"a": 2}\n'], 'dropped.jsonl'));
    return transfer;
  });
  await page.getByRole('banner').dispatchEvent('dragover', { dataTransfer });
  await expect(page.getByText('Drop a dataset, a folder')).toBeVisible();
  await page.getByRole('banner').dispatchEvent('drop', { dataTransfer });
  await page.getByRole('tab', { name: 'Rows' }).click();
  await expectRowCount(page, 2);
});
