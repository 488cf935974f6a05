import type { Page } from '@playwright/test';
import { parquetReadObjects } from 'hyparquet';
import { cell, downloadFrom, expect, expectRowCount, grid, jsonLines, openFiles, test } from './support/app';

const ROWS = Array.from({ length: 200 }, (_, id) => ({
  id,
  text: id === 150 ? `${'filler '.repeat(400)}a Needle ภาษาไทย` : `=row ${id % 190}${id % 50 === 7 ? ' needle' : ''}`,
  kind: ['cat', 'cat', 'dog', null][id % 4],
  meta: { score: id + 0.5, tags: [`tag${id % 5}`] },
}));

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const search = (page: Page) => page.getByRole('searchbox', { name: 'Search' });
const header = (page: Page, name: string) => page.getByRole('columnheader', { name, exact: true });
const openMenu = (page: Page, name: string) => header(page, name).getByRole('button', { name, exact: true }).click();

test.beforeEach(async ({ page }) => {
  await page.addInitScript(() => Object.assign(window, { showSaveFilePicker: undefined }));
  await page.goto('/');
  await openFiles(page, jsonLines(ROWS));
  await expectRowCount(page, 200);
});

test('search finds text in any case and at any depth, and moves a long cell to its match', async ({ page }) => {
  await search(page).fill('needle');
  await expectRowCount(page, 5);
  await expect(page.getByLabel('Row count')).toHaveText('5 of 200 rows');
  await expect(cell(page, 3, 'text').locator('mark')).toHaveText('Needle');
  await expect(cell(page, 3, 'text').locator('mark')).toBeInViewport();
  await button(page, 'Match case').click();
  await expectRowCount(page, 4);
  await search(page).fill('tag3');
  await expectRowCount(page, 40);
  await button(page, 'Where to look').click();
  await page.getByRole('checkbox', { name: 'text', exact: true }).check();
  await expectRowCount(page, 0);
});

test('a bad expression is explained, one that never ends is stopped, and the next search runs', async ({ page }) => {
  await button(page, 'Regular expression').click();
  await search(page).fill('row (');
  await expect(page.getByRole('alert')).toContainText('not a valid regular expression: unterminated group');
  await expect(button(page, 'Export rows')).toBeDisabled();
  await search(page).fill(String.raw`^(\w+ ?)+!$`);
  await expect(page.getByRole('alert')).toContainText('was stopped after 5 seconds', { timeout: 60_000 });
  // This one is cancelled by the search after it.
  await search(page).fill(String.raw`^(\w+ ?)+\?$`);
  await expect(page.getByLabel('Row count')).toContainText('so far…');
  await search(page).fill(String.raw`^=row \d$`);
  await expectRowCount(page, 19);
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('a filter on a nested field is a chip that can be changed, inverted and removed', async ({ page }) => {
  await button(page, 'Filter').click();
  await page.getByLabel('Column', { exact: true }).selectOption('meta');
  await page.getByLabel('Field', { exact: true }).selectOption({ label: 'score' });
  await page.getByLabel('Condition').selectOption('range');
  await page.getByLabel('From', { exact: true }).fill('many');
  await button(page, 'Apply').click();
  await expect(page.getByRole('alert')).toHaveText('meta.score: "many" is not a number.');
  await page.getByLabel('From', { exact: true }).fill('170');
  await page.keyboard.press('Enter');
  await expectRowCount(page, 30);
  await button(page, 'meta.score ≥ 170').click();
  await page.getByLabel('From', { exact: true }).fill('190');
  await page.keyboard.press('Enter');
  await expectRowCount(page, 10);
  await button(page, 'Invert meta.score ≥ 190').click();
  await expectRowCount(page, 190);
  await button(page, 'Remove meta.score ≥ 190').click();
  await expectRowCount(page, 200);
});

test('rows are sorted, sampled and checked for duplicates under their own numbers', async ({ page }) => {
  await openMenu(page, 'text');
  await button(page, 'Longest first').click();
  await expect(grid(page).getByRole('rowheader').first()).toHaveText('150');
  await openMenu(page, 'text');
  await button(page, 'Duplicates of this column').click();
  await expectRowCount(page, 18);
  await button(page, 'Sample').click();
  await page.getByLabel('Size').fill('5');
  await button(page, 'Draw').click();
  await expectRowCount(page, 5);
  await button(page, 'Clear all').click();
  await expectRowCount(page, 200);
});

test('summaries say that they are exact, and a click or a brush filters', async ({ page }) => {
  await expect(header(page, 'kind').getByRole('img')).toHaveAccessibleName(
    'Summary of kind: 2 values. 25% null. Exact: all 200 rows',
  );
  await header(page, 'kind').locator('[data-value="dog"]').click();
  await expectRowCount(page, 50);
  const bars = header(page, 'id').locator('[data-chart="bars"] > div');
  await expect(bars).toHaveCount(20);
  await bars.nth(2).dragTo(bars.nth(5));
  await expect(button(page, '20 ≤ id ≤ 59')).toBeVisible();
  await expectRowCount(page, 10);
  await openMenu(page, 'kind');
  await page.getByRole('checkbox', { name: 'cat' }).check();
  await expectRowCount(page, 30);
});

test('the view is exported in its order, in each format', async ({ page }) => {
  await search(page).fill(' needle');
  await button(page, 'Match case').click();
  await openMenu(page, 'id');
  await button(page, 'Sort descending').click();
  await expect(cell(page, 0, 'id')).toHaveText('157');
  const expected = [157, 107, 57, 7].map((id) => ROWS[id]);
  const save = async (format: string, prepare?: () => Promise<void>) => {
    await button(page, 'Export rows').click();
    await prepare?.();
    return downloadFrom(page, button(page, format));
  };

  const lines = (await save('JSON Lines')).toString().trimEnd().split('\n');
  expect(lines.map((line) => JSON.parse(line))).toEqual(expected);
  const file = new Uint8Array(await save('Parquet')).buffer;
  expect(await parquetReadObjects({ file })).toEqual(expected.map((row) => ({ ...row, id: BigInt(row.id) })));
  expect((await save('CSV')).toString()).toContain("\n157,'=row 157 needle,cat,");
  expect((await save('CSV', () => page.getByLabel('Exact text').check())).toString()).toContain(
    '\n157,=row 157 needle,cat,',
  );
});

test('an export is streamed to the file that the user picks', async ({ page }) => {
  await page.evaluate(async () => {
    const folder = await navigator.storage.getDirectory();
    Object.assign(window, {
      showSaveFilePicker: ({ suggestedName }) => folder.getFileHandle(suggestedName, { create: true }),
    });
  });
  await button(page, 'Export rows').click();
  await button(page, 'JSON Lines').click();
  await expect(page.getByText('Saved rows-rows.jsonl: 200 rows')).toBeVisible();
  const text = await page.evaluate(async () => {
    const handle = await (await navigator.storage.getDirectory()).getFileHandle('rows-rows.jsonl');
    return (await handle.getFile()).text();
  });
  expect(
    text
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual(ROWS);
});

/** Picks a file whose `step` fails, or waits for `window.resume()`. `window.aborted` tells whether the file was then given up. */
const pickBadFile = (page: Page, step: 'write' | 'close', outcome: 'fails' | 'stalls') =>
  page.evaluate(
    (fault) => {
      const file = {
        write: async () => {},
        close: async () => {},
        abort: async () => void Object.assign(window, { aborted: true }),
        [fault.step]: () =>
          new Promise((resume, reject) => {
            Object.assign(window, { resume });
            if (fault.outcome === 'fails') reject(new DOMException('Aborted due to security policy.', 'AbortError'));
          }),
      };
      Object.assign(window, {
        showSaveFilePicker: async () => ({ name: 'out.csv', createWritable: async () => file }),
      });
    },
    { step, outcome },
  );

test('a file that cannot be written is reported, and is not taken for Cancel', async ({ page }) => {
  for (const step of ['write', 'close'] as const) {
    await pickBadFile(page, step, 'fails');
    await button(page, 'Export rows').click();
    await button(page, 'CSV').click();
    await expect(page.getByRole('alert')).toContainText('out.csv: The browser could not write it: Aborted due to');
    await button(page, 'Dismiss').click();
  }
});

test('Cancel gives up the file of an export', async ({ page }) => {
  await pickBadFile(page, 'write', 'stalls');
  await button(page, 'Export rows').click();
  await button(page, 'CSV').click();
  await page.waitForFunction(() => 'resume' in window);
  await page.getByRole('group', { name: 'Exporting 200 rows' }).getByRole('button', { name: 'Cancel' }).click();
  await page.evaluate('resume()');
  await page.waitForFunction(() => 'aborted' in window);
  await expect(page.getByText('Exporting 200 rows')).toBeHidden();
  await expect(page.getByRole('alert')).toHaveCount(0);
});
