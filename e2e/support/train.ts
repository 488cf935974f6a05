import { unzipSync } from 'fflate';
import type { Locator, Page } from '@playwright/test';
import { downloadFrom, expect } from './app';

export const named = (scope: Page | Locator, name: string): Locator => scope.getByRole('button', { name, exact: true });
export const card = (page: Page, name: string): Locator => page.getByRole('region', { name, exact: true });
export const field = (page: Page, label: string): Locator => page.getByLabel(label, { exact: true });

/** Presses Train, or another button that starts it, and waits for a result. */
export async function train(page: Page, button = 'Train'): Promise<void> {
  await named(page, button).click();
  await expect(named(page, 'Download tokenizer.json')).toBeEnabled({ timeout: 60_000 });
}

export const downloadJson = async (page: Page): Promise<string> =>
  (await downloadFrom(page, named(page, 'Download tokenizer.json'))).toString();

export async function downloadAll(page: Page): Promise<Record<string, Uint8Array>> {
  await named(page, 'All files').click();
  return unzipSync(await downloadFrom(page, named(page, 'Everything, as a zip')));
}

/** Types texts as probes, and reads the ids that the page shows for each. */
export async function probeIds(page: Page, texts: string[]): Promise<number[][]> {
  await field(page, 'Probe sentences').fill('');
  const probes = page.getByRole('list', { name: 'Encoded probes' }).getByRole('listitem');
  await expect(probes).toHaveCount(0);
  await field(page, 'Probe sentences').fill(texts.join('\n'));
  await expect(probes.filter({ hasText: /\d tokens?/ })).toHaveCount(texts.length);
  return probes.evaluateAll((items) =>
    items.map((item) =>
      Array.from(item.querySelectorAll<HTMLElement>('[data-id]'), (token) => Number(token.dataset.id)),
    ),
  );
}
