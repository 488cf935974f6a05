import type { Page } from '@playwright/test';
import { downloadFrom, expect, grid, openView } from './app';

export const trainButton = (page: Page) => page.getByRole('button', { name: 'Train', exact: true });
export const downloadButton = (page: Page) =>
  page.getByRole('button', { name: 'Download tokenizer.json', exact: true });

export async function totalTokens(page: Page): Promise<number> {
  const total = page.getByRole('status', { name: 'Total tokens' });
  await expect(total).toHaveAttribute('aria-busy', 'false');
  return Number((await total.textContent())!.replaceAll(',', ''));
}

export async function trainTokenizer(page: Page): Promise<void> {
  await openView(page, 'Train');
  await trainButton(page).click();
  await expect(downloadButton(page)).toBeEnabled();
}

/** The main job, on a page whose dataset is opening: read a row, train, type, and see the batches. */
export async function expectMainJob(page: Page): Promise<void> {
  await grid(page).getByRole('rowheader', { name: '1', exact: true }).click();
  await expect(page.getByRole('region', { name: 'Row 1', exact: true }).getByRole('definition').first()).toBeVisible();

  await trainTokenizer(page);
  const { model } = JSON.parse(String(await downloadFrom(page, downloadButton(page))));
  expect(model.merges.length).toBeGreaterThan(10);

  await openView(page, 'Tokenize');
  await page.getByRole('textbox', { name: 'Text', exact: true }).fill('~');
  await expect(page.getByRole('group', { name: 'Token ids' })).toHaveText(String(model.vocab['~']));

  await openView(page, 'Batches');
  expect(await totalTokens(page)).toBeGreaterThan(0);
  await page.getByRole('spinbutton', { name: 'Length', exact: true }).fill('4');
  await expect(page.getByRole('status', { name: 'Rows cut' })).toHaveText(/^[1-9]/);
}
