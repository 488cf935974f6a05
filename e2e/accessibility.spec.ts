import type { Page } from '@playwright/test';
import axe from 'axe-core';
import { expect, grid, openSample, openView, test } from './support/app';
import { totalTokens, trainTokenizer } from './support/journey';

/** The narrowest window that the layout is made for. */
test.use({ viewport: { width: 768, height: 900 } });

/** Checks what is on screen in both themes: no serious problem, and nothing that spills out sideways. */
async function expectAccessible(page: Page, name: string): Promise<void> {
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
    // Only colours differ between the themes.
    const options = colorScheme === 'dark' ? { runOnly: ['color-contrast'] } : {};
    const { violations } = await page.evaluate(
      (given) =>
        (globalThis as unknown as { axe: typeof axe }).axe.run({
          ...given,
          preload: false,
          resultTypes: ['violations'],
        }),
      options,
    );
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect
      .soft(
        serious.flatMap(({ id, nodes }) =>
          nodes.slice(0, 3).map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`),
        ),
        `${name}, ${colorScheme}`,
      )
      .toEqual([]);
  }
  const spills = await page.evaluate(() =>
    Array.from(document.querySelectorAll('html, [role="tabpanel"], section, dialog[open]'))
      .filter(
        (element) =>
          element.scrollWidth > element.clientWidth + 1 || element.getBoundingClientRect().right > innerWidth + 1,
      )
      .map((element) => element.ariaLabel ?? element.tagName),
  );
  expect.soft(spills, `${name}, wider than its place`).toEqual([]);
}

async function expectOverlayAccessible(page: Page, button: string | RegExp): Promise<void> {
  await page.getByRole('button', { name: button, exact: true }).first().click();
  await expect(page.getByRole('dialog').getByRole('button').first()).toBeVisible();
  await expectAccessible(page, String(button));
  await page.keyboard.press('Escape');
}

test.beforeEach(({ page }) => page.addInitScript(axe.source));

test('the landing page and the empty views', async ({ page }) => {
  await page.goto('/');
  await expect(page.locator('[data-sample]').first()).toBeVisible();
  await expectAccessible(page, 'Landing');
  for (const button of [/^Tokenizer:/, 'Sign in', 'Share']) await expectOverlayAccessible(page, button);
  for (const view of ['Tokenize', 'Train', 'Batches', 'Evals']) {
    await openView(page, view);
    await expect(page.getByRole('tabpanel').getByRole('heading').first()).toBeVisible();
    await expectAccessible(page, `Empty ${view}`);
  }
});

test('rows, training, tokens and batches', async ({ page }) => {
  test.slow();
  await page.goto('/?vocab=600&row=1&search=the');
  await openSample(page, 'chat');
  await expect(page.locator('[data-speaker]').first()).toBeVisible();
  await expect(grid(page).locator('mark').first()).toBeVisible();
  await expectAccessible(page, 'Rows');
  for (const button of [/^Details of/, 'Export rows', 'Filter']) await expectOverlayAccessible(page, button);

  await trainTokenizer(page);
  await expectAccessible(page, 'Train');

  await openView(page, 'Tokenize');
  await page.locator('[data-token="3"]').first().hover();
  await page.getByRole('button', { name: 'Show stages' }).click();
  await expectAccessible(page, 'Encode');
  for (const [mode, table] of [
    ['Compare', 'Comparison'],
    ['Vocabulary', 'Tokens'],
  ]) {
    await page.getByRole('radio', { name: mode }).check();
    await expect(page.getByRole('table', { name: table }).getByRole('cell').first()).toBeVisible();
    await expectAccessible(page, mode);
  }

  await openView(page, 'Batches');
  await totalTokens(page);
  await expectAccessible(page, 'Batches');
  for (const button of ['Export as Python', 'Push']) await expectOverlayAccessible(page, button);
});

test('eval logs', async ({ page }) => {
  await page.goto('/?row=0');
  await openSample(page, 'evals');
  await expect(page.locator('[data-speaker]').first()).toBeVisible();
  await expectAccessible(page, 'Transcript');
  await openView(page, 'Evals');
  await expect(page.getByText(/regressed/i).first()).toBeVisible();
  await expectAccessible(page, 'Evals');
});
