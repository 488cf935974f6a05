import type { Locator, Page } from '@playwright/test';
import { cell, downloadFrom, expect, expectRowCount, jsonLines, openFiles, openView, test } from './support/app';
import { totalTokens } from './support/journey';
import { TINY_TOKENIZER } from './support/tiny-tokenizer';

const ROWS = [0, 1, 2].map((row) =>
  Object.fromEntries(Array.from({ length: 450 }, (_, column) => [`c${column}`, `${column}:${row}`])),
);
const button = (scope: Page | Locator, name: string) => scope.getByRole('button', { name, exact: true });
const box = (scope: Page | Locator, name: string) => scope.getByRole('checkbox', { name, exact: true });

/** Finds a column that the list leaves out, changes its tick, and sees it stay once the search is cleared. */
async function toggleFar(scope: Page | Locator, name: string, checked: boolean): Promise<void> {
  await expect(box(scope, 'c150')).toBeAttached();
  await expect(box(scope, name)).toHaveCount(0);
  const find = scope.getByRole('textbox', { name: 'Find a column' });
  await find.fill(name.toUpperCase());
  await box(scope, name).setChecked(checked);
  await find.clear();
  await expect(box(scope, name)).toBeChecked({ checked });
}

test('a long list of columns is cut, and any of them can be found and ticked', async ({ page }) => {
  await page.addInitScript(() => Object.assign(window, { showSaveFilePicker: undefined }));
  await page.goto('/');
  await openFiles(page, jsonLines(ROWS), ...TINY_TOKENIZER);
  await expect(cell(page, 0, 'c0')).toHaveText('0:0');
  await expect(cell(page, 0, 'tokens')).toBeVisible();
  const dialog = page.getByRole('dialog');

  await button(page, 'Columns').click();
  await toggleFar(dialog, 'c300', false);
  await expect(button(page, 'Columns (1 hidden)')).toBeVisible();
  await box(dialog, 'c300').check();
  await expect(box(dialog, 'c300')).toBeFocused();
  await page.keyboard.press('Escape');

  await button(page, 'Where to look').click();
  await toggleFar(dialog, 'c449', true);
  await expect(dialog).toContainText('And 250 more.');
  await page.keyboard.press('Escape');
  await page.getByRole('searchbox').fill('448:2');
  await expectRowCount(page, 0);
  await page.getByRole('searchbox').fill('449:2');
  await expectRowCount(page, 1);

  await button(page, 'Export rows').click();
  await dialog.getByText(/^Columns: /).click();
  await toggleFar(dialog, 'c400', false);
  const exported = JSON.parse(String(await downloadFrom(page, button(dialog, 'JSON Lines'))));
  expect(exported).toEqual({ ...ROWS[2], c400: undefined });
  await expect(dialog).toBeHidden();

  await openView(page, 'Batches');
  await expect.poll(() => totalTokens(page)).toBe('0:2'.length);
  await toggleFar(page, 'c420', true);
  await expect.poll(() => totalTokens(page)).toBe('0:2420:2'.length);

  await openView(page, 'Train');
  await expect(box(page, 'c420')).toBeChecked();
  await toggleFar(page, 'c430', true);
});
