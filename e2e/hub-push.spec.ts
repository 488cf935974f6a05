import type { Page } from '@playwright/test';
import { parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { button, finishPush, pasteToken, pushDialog, reviewPush, signInWithToken } from './hub/actions';
import { numberedRows, parquetOf } from './hub/data';
import { expect, test } from './hub/fixture';
import { PUSH_STEPS } from './hub/push-steps';
import type { StandInHub } from './hub/server';
import { expectRowCount, jsonLines, openFiles } from './support/app';
import { tinyTokenizerJson } from './support/tiny-tokenizer';

const ROWS = numberedRows('row', 300);
const SHARD = 'data/train-00000-of-00001.parquet';

const rowsIn = (file: Buffer) => parquetReadObjects({ file: new Uint8Array(file).buffer, compressors });

async function openPush(page: Page, hub: StandInHub): Promise<void> {
  hub.settings.partBytes = 500;
  await page.goto('/');
  await openFiles(page, jsonLines(ROWS));
  await expectRowCount(page, 300);
  await signInWithToken(page, hub);
  await button(page, 'Push').click();
}

test('the changes are listed first, and a split is replaced beside the others, or by pull request', async ({
  page,
  hub,
}) => {
  const old = parquetOf(numberedRows('old', 2));
  const card = '---\nlicense: mit\n---\n\n# Our rows\n\nKeep this.\n';
  hub.seed('dataset', 'test-org/rows', {
    'README.md': card,
    'data/train-00000-of-00002.parquet': old,
    'data/train-00001-of-00002.parquet': old,
  });
  await openPush(page, hub);
  const dialog = pushDialog(page);
  await expect(dialog.getByRole('radio', { name: 'Private' })).toBeChecked();
  await dialog.getByLabel('Split', { exact: true }).fill('my-split');
  await expect(button(dialog, 'Review changes')).toBeDisabled();
  await dialog.getByLabel('Owner').selectOption('test-org');
  const changes = await reviewPush(page, { 'Repository name': 'rows', Split: 'train' });
  await expect(changes).toHaveText([
    /^Write.*00000-of-00001/,
    /^ReplaceREADME/,
    /^Delete.*00000-of-00002/,
    /^Delete.*00001-of-00002/,
  ]);
  await expect(dialog).toContainText('This repository exists and is public');
  expect(hub.requests.filter(({ method }) => method === 'POST' || method === 'PUT')).toEqual([]);
  await finishPush(page);
  const files = hub.files('dataset', 'test-org/rows');
  expect(Object.keys(files)).toEqual(['README.md', SHARD]);
  expect(await rowsIn(files[SHARD])).toEqual(ROWS);
  expect(files['README.md'].toString()).toMatch(
    /license: mit[^]*# Our rows\n\nKeep this\.[^]*"format": "batchglass-recipe"/,
  );

  await page.getByRole('searchbox').fill('row 29');
  await expectRowCount(page, 11);
  await button(page, 'Push').click();
  await dialog.getByLabel('Open a pull request').check();
  await reviewPush(page, { 'Repository name': 'test-org/rows', Split: 'test' });
  await finishPush(page, 'Open pull request');
  const proposed = hub.files('dataset', 'test-org/rows', 'refs/pr/1');
  expect(await rowsIn(proposed['data/test-00000-of-00001.parquet'])).toHaveLength(11);
  expect(proposed[SHARD]).toEqual(files[SHARD]);
  expect(hub.files('dataset', 'test-org/rows')).toEqual(files);
});

test('a connection cut at each step, and Cancel, commit nothing, and each Retry gets further', async ({
  page,
  hub,
}) => {
  await openPush(page, hub);
  const dialog = pushDialog(page);
  await reviewPush(page, { 'Repository name': 'cut' });
  let action = 'Push';
  for (const on of Object.values(PUSH_STEPS)) {
    hub.clearFaults();
    hub.requests.length = 0;
    hub.fail({ on, with: 'cut' });
    await button(dialog, action).click();
    await expect
      .poll(() => hub.requests.some(({ method, path }) => on.test(`${method} ${path}`)), String(on))
      .toBe(true);
    await expect(dialog.getByRole('alert')).toContainText(
      /tester\/cut.*the connection was lost\. Check your connection, and try again/,
    );
    expect(hub.files('dataset', 'tester/cut')).toEqual({});
    action = 'Retry';
  }
  hub.clearFaults();
  await finishPush(page, 'Retry');
  expect(await rowsIn(hub.files('dataset', 'tester/cut')[SHARD])).toEqual(ROWS);
  expect(hub.repo('dataset', 'tester/cut')).toMatchObject({ private: true, commits: { size: 2 } });

  await page.getByRole('searchbox').fill('row 1');
  await expectRowCount(page, 111);
  await button(page, 'Push').click();
  await reviewPush(page, { 'Repository name': 'cut' });
  hub.fail({ on: PUSH_STEPS.part, with: 'hang' });
  await button(dialog, 'Push').click();
  await expect(dialog.getByRole('status')).toHaveText(/Uploading: [1-9].* of /);
  await button(dialog, 'Cancel').click();
  await expect(dialog).toContainText('Cancelled. Nothing was committed.');
  hub.clearFaults();
  hub.fail({ on: PUSH_STEPS.commit, with: 'cut-after' });
  await finishPush(page, 'Retry');
  expect(await rowsIn(hub.files('dataset', 'tester/cut')[SHARD])).toHaveLength(111);
  expect(hub.repo('dataset', 'tester/cut')!.commits.size).toBe(3);
});

test('each refusal says what to do and commits nothing, and Retry succeeds', async ({ page, hub }) => {
  await page.goto('/');
  await openFiles(page, { name: 'tokenizer.json', content: tinyTokenizerJson() });
  await signInWithToken(page, hub);
  await button(page, 'Push').click();
  const dialog = pushDialog(page);
  for (const [status, on, message] of [
    [409, PUSH_STEPS.create, 'Give Batchglass access to it and retry, or choose another name.'],
    [403, PUSH_STEPS.preupload, 'You may not write here (403). Use a sign-in or a token with write access'],
    [404, PUSH_STEPS.commit, 'Check the owner and the name, and retry.'],
    [429, PUSH_STEPS.preupload, 'Wait a few minutes, and try again.'],
    [412, PUSH_STEPS.commit, 'Retry works out the changes again.'],
    [500, PUSH_STEPS.commit, 'while committing: The Hub had an error of its own (500). Try again shortly.'],
    [401, PUSH_STEPS.commit, 'The Hub no longer accepts your sign-in. Sign in again.'],
  ] as const) {
    await reviewPush(page, { 'Repository name': `refused-${status}` });
    hub.fail({ on, with: status, retryAfterSeconds: 0 });
    await button(dialog, 'Push').click();
    await expect(dialog.getByRole('alert')).toContainText(message);
    expect(hub.files('model', `tester/refused-${status}`)).toEqual({});
    hub.clearFaults();
    await finishPush(page, 'Retry');
    expect(hub.files('model', `tester/refused-${status}`)['tokenizer.json'].toString()).toBe(tinyTokenizerJson());
    await button(page, 'Push').click();
  }

  // A token that was revoked, and then someone else's commit to a file that this push replaces.
  hub.seed('model', 'tester/shared', { 'tokenizer.json': 'Their first' });
  await reviewPush(page, { 'Repository name': 'shared' });
  hub.revokeTokens();
  hub.seed('model', 'tester/shared', { 'tokenizer.json': 'Their second' });
  await button(dialog, 'Push').click();
  await pasteToken(page, hub.issueToken());
  await expect(dialog).toContainText('The repository has changed, and so has this list.');
  expect(hub.files('model', 'tester/shared')['tokenizer.json'].toString()).toBe('Their second');
  await finishPush(page);
  expect(hub.files('model', 'tester/shared')['tokenizer.json'].toString()).toBe(tinyTokenizerJson());
});

test('unreadable rows are pointed out before a push, and its shards leave the disk with the dialog', async ({
  page,
  hub,
}) => {
  const spooled = () =>
    page.evaluate(
      async () =>
        (await Array.fromAsync((await navigator.storage.getDirectory()).keys())).filter((name) => name.includes('push'))
          .length,
    );
  await page.goto('/');
  await openFiles(page, { name: 'rows.jsonl', content: '{"a": 1}\n{"a": oops}\n{"a": 3}\n' });
  await expectRowCount(page, 3);
  await signInWithToken(page, hub);
  await button(page, 'Push').click();
  await reviewPush(page, {});
  await expect(pushDialog(page)).toContainText('1 row could not be read');
  expect(await spooled()).toBe(1);
  await page.keyboard.press('Escape');
  await expect.poll(spooled).toBe(0);
});

test('a file too large to hash in one piece goes up in parts', async ({ page, hub }) => {
  hub.settings.partBytes = 4e6;
  const content = tinyTokenizerJson().padEnd(10_500_000);
  await page.goto('/');
  await openFiles(page, { name: 'tokenizer.json', content });
  await signInWithToken(page, hub);
  await button(page, 'Push').click();
  await reviewPush(page, { 'Repository name': 'large' });
  await finishPush(page);
  expect(hub.files('model', 'tester/large')['tokenizer.json'].equals(Buffer.from(content))).toBe(true);
  const uploads = hub.requests.filter(({ method }) => method === 'PUT');
  expect(uploads.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined, undefined]);
});
