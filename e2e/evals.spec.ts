import type { Page } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { damage, evalLog, header, logEntries, sample, sampleLogPath, zipOf } from '../testing/eval-logs';
import { expect, test } from './hub/fixture';
import { cell, downloadFrom, expectRowCount, openFiles, openSample, openView } from './support/app';

const PIXEL =
  'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const MARKUP = '<img src=x onerror="alert(1)"><b>bold</b> [link](javascript:alert(1))';

const panel = (page: Page, rowId: number) => page.getByRole('region', { name: `Row ${rowId}`, exact: true });
const tableRow = (page: Page, table: string, name: string) =>
  page.getByRole('table', { name: table, exact: true }).getByRole('row', { name: new RegExp(`^${name}`) });

const before = evalLog('before.eval', [sample(1, 'I'), sample(2, 'C'), sample(3, 'C'), sample(4, 'C'), sample(5, 'I')]);
const after = evalLog(
  'after.eval',
  [
    sample(1, 'C'),
    sample(2, 'I', { output: 'Cut short', limit: { type: 'token', limit: 9 } }),
    sample(3, 'C', { target: 'no' }),
    sample(5, 'C'),
  ],
  header('mock/two'),
);

test('a sample reads as a transcript, and markup in it stays text', async ({ page }) => {
  const messages = [
    {
      role: 'user',
      content: [
        { type: 'text', text: MARKUP },
        { type: 'image', image: 'attachment://dot' },
        { type: 'image', image: 'http://127.0.0.1:9/remote.png' },
      ],
    },
    {
      role: 'assistant',
      content: [{ type: 'reasoning', reasoning: 'I should look.' }],
      tool_calls: [{ id: 'c', function: 'bash', arguments: { cmd: 'ls -l' } }],
    },
    { role: 'tool', function: 'bash', content: 'total 0', error: { type: 'timeout', message: 'Too slow.' } },
  ];
  const scores = { judge: { value: 'I', answer: 'a cat', explanation: 'It is a dot.' } };
  const events = [{ event: 'model', model: 'grader', input: [{ role: 'user', content: 'Grade this.' }] }];
  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto('/');
  await openFiles(
    page,
    evalLog('run.eval', [sample('Task/0', 'I', { messages, scores, events, attachments: { dot: PIXEL } })]),
  );
  await cell(page, 0, 'input').click();

  const row = panel(page, 0);
  await expect(row.locator('[data-speaker="user"]')).toContainText(MARKUP);
  await expect(row.locator('[data-speaker="assistant"]')).toContainText(/I should look\..*bash.*ls -l/);
  await expect(row.locator('[data-speaker="tool"]')).toContainText(/total 0.*timeout: Too slow\./);
  await expect(row.getByRole('region', { name: 'Score judge' })).toContainText(/I.*a cat.*It is a dot\./);
  await expect(row.locator('img')).toHaveJSProperty('naturalWidth', 1);
  await expect(row.locator('b, a')).toHaveCount(0);
  expect(requests.filter((url) => url.includes('remote.png'))).toEqual([]);

  await row.getByText('Events', { exact: true }).click();
  await row.getByText('grader').click();
  await expect(row.getByRole('group', { name: 'Events' })).toContainText('Grade this.');
});

test('keys step to the next sample and the next failure, and search reads whole samples', async ({ page }) => {
  const samples = [
    sample(1, 'C'),
    sample(2, 'C', { input: `${'long '.repeat(3000)}needle` }),
    sample(3, 'C'),
    sample(4, 'I'),
    sample(5, undefined, { error: { message: 'It broke.' } }),
  ];
  await page.goto('/');
  await openFiles(page, evalLog('run.eval', samples));
  await cell(page, 0, 'input').click();
  await expect(panel(page, 0)).toContainText('Question 1');
  for (const [key, rowId] of [
    ['j', 1],
    ['f', 3],
    ['f', 4],
    ['Shift+F', 3],
    ['f', 4],
  ] as const) {
    await page.keyboard.press(key);
    await expect(panel(page, rowId)).toContainText(`Question ${rowId + 1}`);
  }
  await expect(panel(page, 4)).toContainText('It broke.');
  await page.keyboard.press('f');
  await expect(page.getByText('There is no failure after this row.')).toBeVisible();

  await page.getByPlaceholder('Search all rows').fill('needle');
  await expectRowCount(page, 1);
  await expect(cell(page, 0, 'id')).toHaveText('2');
});

test('a second log is compared with the first, and each change is a filter', async ({ page }) => {
  await page.goto('/');
  await openFiles(page, before);
  await expectRowCount(page, 5);
  await openView(page, 'Evals');
  await expect(page.getByText('Drop another log')).toBeVisible();
  await openFiles(page, after);

  // The differences are 1, −1, 0 and 1.
  await expect(page.getByLabel('Paired difference')).toHaveText('+0.250 ± 0.479');
  await expect(tableRow(page, 'Samples by change', 'regressed').getByRole('cell')).toHaveText([
    '1',
    '0 → 0',
    '0 → 1',
    '0 → 0',
    /Show/,
  ]);
  await expect(tableRow(page, 'Rows by outcome', 'wrong').getByRole('button')).toHaveText(['2', '0']);
  await expect(tableRow(page, 'Settings by run', 'model')).toContainText('"mock/one""mock/two"');

  await page.getByRole('button', { name: 'Side by side: improved' }).click();
  await page.keyboard.press('j');
  const dialog = page.getByRole('dialog', { name: 'Sample 5 in both runs' });
  await expect(dialog.getByRole('region', { name: 'Baseline' })).toContainText(/mock\/one.*Question 5/);
  await expect(dialog.getByRole('region', { name: 'Candidate' })).toContainText(/mock\/two.*Question 5/);
  await page.keyboard.press('Escape');

  const filters = [
    ['improved', 4, '1'],
    ['regressed', 2, '2'],
    ['unchanged', 2, '3'],
    ['missing', 1, '4'],
    ['input or target differs', 2, '3'],
  ] as const;
  for (const [name, rowCount, id] of filters) {
    await page.getByRole('button', { name: `Show rows: ${name}` }).click();
    await expectRowCount(page, rowCount);
    await expect(cell(page, 0, 'id')).toHaveText(id);
    await openView(page, 'Evals');
  }
  await page.getByLabel('Leave out epochs that a limit stopped').check();
  await page.getByRole('button', { name: 'Swap the runs' }).click();
  await expect(page.getByLabel('Paired difference')).toHaveText('−0.667 ± 0.333');
});

test('the sample shows recorded and computed metrics, and groups that filter', async ({ page }) => {
  await page.goto('/');
  await openSample(page, 'evals');
  await openView(page, 'Evals');
  await page.getByLabel('Scorer').selectOption('brevity');
  const run = tableRow(page, 'Logs', 'tuned.eval');
  const [, mean, error] = /brevity: mean (\S+), stderr (\d\.\d+)/.exec(await run.innerText())!;
  await expect(run).toContainText(`${mean} ± ${error}`);

  await tableRow(page, 'Mean score by group', 'pictures').getByRole('button').click();
  // Four samples, two epochs, two runs.
  await expectRowCount(page, 16);
  await openView(page, 'Evals');
  await page.getByLabel('Group by').selectOption('length');
  await expect(page.getByRole('table', { name: 'Mean score by group' }).getByRole('button')).toHaveCount(6);
});

test('logs on the Hub open from a link that filters on their comparison', async ({ page, hub }) => {
  const files = { 'logs/a.eval': Buffer.from(before.content), 'logs/b.eval': Buffer.from(after.content) };
  hub.seed('dataset', 'lab/runs', { ...files, 'logs/logs.json': '{}' });
  const filters = JSON.stringify([{ kind: 'oneOf', column: 'change', values: ['improved'] }]);
  await page.goto(`/?dataset=lab/runs#query.filters=${encodeURIComponent(filters)}`);
  await expectRowCount(page, 4);
  await cell(page, 3, 'id').click();
  await expect(panel(page, 8)).toContainText(/mock\/two.*Question 5/);
});

test('the flat export has the rows of the view, in the shape of the datasets loader', async ({ page }) => {
  await page.addInitScript(() => Object.assign(window, { showSaveFilePicker: undefined }));
  await page.goto('/');
  await openFiles(page, before, after);
  await expectRowCount(page, 9);
  await page.getByPlaceholder('Search all rows').fill('Question 2');
  await expectRowCount(page, 2);
  await page.getByRole('button', { name: 'Export rows' }).click();
  await page.getByRole('checkbox', { name: /flat/i }).check();
  const lines = (await downloadFrom(page, page.getByRole('button', { name: 'JSON Lines' })))
    .toString()
    .trim()
    .split('\n');
  const user = '{"role":"user","content":"Question 2"}';
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { id: 2, scores: '{"match":{"value":"C"}}', messages: [user, expect.any(String)], limit: null },
    { id: 2, scores: '{"match":{"value":"I"}}', limit: '{"type":"token","limit":9}' },
  ]);
});

test('a damaged sample is one marked row, and a file that is no whole log leaves it open', async ({ page }) => {
  const entries = logEntries([sample(1, 'C'), sample(2, 'C', { output: 'Fragile.' }), sample(3, 'C')]);
  await page.goto('/');
  await openFiles(page, damage(zipOf('run.eval', entries, { stored: true }), 'Fragile'));
  await expect(cell(page, 2, 'input')).toHaveText('Question 3');
  await cell(page, 1, 'id').click();
  await expect(panel(page, 1).getByRole('alert')).toContainText(
    'run.eval, samples/2_epoch_1.json: Its bytes are damaged',
  );

  await openFiles(page, { name: 'cut.eval', content: readFileSync(sampleLogPath('tuned')).subarray(0, 50_000) });
  await expect(page.getByRole('alert').filter({ hasText: 'cut.eval: The log was cut off mid-write' })).toBeVisible();
  await openFiles(page, zipOf('photos.eval', { 'a.txt': 'hello' }));
  await expect(
    page.getByRole('alert').filter({ hasText: 'photos.eval: This zip is not an Inspect log' }),
  ).toBeVisible();
  await expectRowCount(page, 3);
});
