import type { Page } from '@playwright/test';
import { button, finishPush, reviewPush, signInWithToken } from './hub/actions';
import { expect, test } from './hub/fixture';
import { downloadFrom, jsonLines, openFiles, openSample, openView } from './support/app';
import { totalTokens, trainTokenizer } from './support/journey';
import { holdJob } from './support/lag';
import { tinyTokenizerJson } from './support/tiny-tokenizer';

const header = (page: Page, name: string) => button(page.getByRole('banner'), name);

test('while another tokenizer loads, nothing made with the one before it can be sent out', async ({ page, hub }) => {
  await page.goto('/?view=batches&length=2');
  await openFiles(page, jsonLines([{ text: 'a the' }]), { name: 'first.json', content: tinyTokenizerJson() });
  expect(await totalTokens(page)).toBe(2);
  await signInWithToken(page, hub);
  const actions = ['Push', 'Share', 'Export sequences', 'Export as Python'].map((name) => button(page, name));
  for (const action of actions) await expect(action).toBeEnabled();

  const release = await holdJob(page, 'tokenizer.describe');
  const second = tinyTokenizerJson([['h', 'e']]);
  await openFiles(page, { name: 'second.json', content: second });
  await expect(header(page, 'Tokenizer: first.json')).toHaveAttribute('aria-busy', 'true');
  await expect(page.getByRole('status', { name: 'Total tokens' })).toHaveAttribute('aria-busy', 'true');
  for (const action of actions) await expect(action).toBeDisabled();

  await release();
  expect(await totalTokens(page)).toBe(4);
  await expect(header(page, 'Tokenizer: second.json')).toHaveAttribute('aria-busy', 'false');
  await openView(page, 'Tokenize');
  await header(page, 'Push').click();
  await reviewPush(page, { 'Repository name': 'second' });
  await finishPush(page);
  expect(String(hub.files('model', 'tester/second')['tokenizer.json'])).toBe(second);
});

test('Push waits for the size that the slider shows', async ({ page, hub }) => {
  await page.goto('/?train=reaction-smiles&vocab=400');
  await openSample(page, 'reactions');
  await trainTokenizer(page);
  await signInWithToken(page, hub);
  const release = await holdJob(page, 'train-result.cut');
  await page.getByLabel('Exact size').fill('300');
  await expect(header(page, 'Push')).toBeDisabled();
  await release();
  await header(page, 'Push').click();
  await reviewPush(page, { 'Repository name': 'cut' });
  await finishPush(page);
  const { model } = JSON.parse(String(hub.files('model', 'tester/cut')['tokenizer.json']));
  expect(Object.keys(model.vocab)).toHaveLength(300);
});

test('when a recipe’s tokenizer fails to load, the link names the one that stays in use', async ({ page, hub }) => {
  hub.seed('model', 'org/model', { 'tokenizer.json': tinyTokenizerJson() });
  await page.goto('/?view=tokenize&tokenizer=org/model');
  await expect(header(page, 'Tokenizer: org/model')).toBeVisible();
  await header(page, 'Share').click();
  const recipe = String(await downloadFrom(page, button(page, 'Save recipe')));
  await openFiles(page, { name: 'recipe.json', content: recipe.replace('org/model', 'org/missing') });
  await expect(page.getByRole('alert')).toContainText('org/missing');
  await expect(header(page, 'Tokenizer: org/model')).toHaveAttribute('aria-busy', 'false');
  await expect.poll(() => new URL(page.url()).searchParams.get('tokenizer')).toBe('org/model');
});

for (const { tool, box, typed, output, expected } of [
  { tool: 'Encode', box: 'Text', typed: ['a t', 'he'], output: 'Token ids', expected: '97 32 116 256' },
  { tool: 'Decode', box: 'Ids', typed: ['97 2', '56'], output: 'Decoded text', expected: 'ahe' },
  { tool: 'Compare', box: 'Text', typed: ['a t', 'he'], output: 'Tokens of second.json', expected: '4 tokens' },
  { tool: 'Vocabulary', box: 'Find a token', typed: ['h', 'e'], output: 'Tokens', expected: '256he' },
]) {
  test(`typing in ${tool} goes on when another tokenizer arrives`, async ({ page }) => {
    await page.goto('/');
    await openFiles(page, { name: 'first.json', content: tinyTokenizerJson() });
    await page.getByRole('radio', { name: tool }).check();
    const release = await holdJob(page, 'tokenizer.describe');
    await openFiles(page, { name: 'second.json', content: tinyTokenizerJson([['h', 'e']]) });
    const input = page.getByRole('textbox', { name: box, exact: true });
    await input.fill(typed[0]);

    await release();
    await expect(header(page, 'Tokenizer: second.json')).toHaveAttribute('aria-busy', 'false');
    await page.keyboard.type(typed[1]);
    await expect(input).toHaveValue(typed.join(''));
    await expect(page.getByLabel(output, { exact: true }).last()).toContainText(expected);
  });
}
