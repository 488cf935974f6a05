import type { Page } from '@playwright/test';
import { expect, test } from './hub/fixture';
import { cell, expectRowCount, jsonLines, openFiles, openView } from './support/app';
import { TINY_TOKENIZER, tinyTokenizerJson } from './support/tiny-tokenizer';

const input = (page: Page) => page.getByRole('textbox', { name: 'Text', exact: true });
const tokens = (page: Page) => page.getByRole('group', { name: 'Coloured tokens' });
const ids = (page: Page) => page.getByRole('group', { name: 'Token ids' });
const figure = (page: Page, name: string) => page.getByRole('status', { name, exact: true });

const ROWS = [
  { text: 'in the end', language: 'en' },
  { text: 'the the the the', language: 'en' },
  { text: 'né', language: 'fr' },
];

test.beforeEach(async ({ page }) => {
  await page.goto('/');
  await openFiles(page, ...TINY_TOKENIZER);
  await expect(input(page)).toBeVisible();
});

test('each keystroke gives tokens and ids, and hovering links them', async ({ page }) => {
  await input(page).fill('a th');
  await expect(ids(page)).toHaveText('97 256 104');
  await input(page).press('e');
  await expect(ids(page)).toHaveText('97 258');
  await expect(page.getByText('Round trip exact')).toBeVisible();

  await ids(page).getByText('258').hover();
  await expect(tokens(page).locator('[data-linked]')).toHaveText(' the');
  await expect(page.getByRole('group', { name: 'Merge tree' }).locator('bdi')).toHaveText([
    '·the',
    '·t',
    '·',
    't',
    'he',
    'h',
    'e',
  ]);

  await page.getByLabel('Show white space').check();
  await expect(tokens(page)).toContainText('·');
  await page.getByRole('button', { name: 'Show stages' }).click();
  await expect(page.getByRole('region', { name: 'Stages' })).toContainText('·the');
});

test('a split character shows whole, with its pieces', async ({ page }) => {
  await input(page).fill('🧪');
  await expect(ids(page)).toHaveText('240 159 167 170');
  await expect(tokens(page)).toHaveText('🧪f09fa7aa');
  await expect(figure(page, 'Characters')).toHaveText('1');
  await expect(figure(page, 'Bytes')).toHaveText('4');
});

test('a 1 MB text is counted whole and drawn by the page', async ({ page }) => {
  await input(page).clear();
  await input(page).evaluate((area) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', ' the'.repeat(250_000));
    area.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  });
  await expect(figure(page, 'Tokens')).toHaveText('250,000');
  await page.getByRole('group', { name: 'Parts of the text' }).getByRole('button', { name: 'Next page' }).click();
  await input(page).press('!');
  await expect(figure(page, 'Characters')).toHaveText('1,000,001');
  await page.getByRole('region', { name: 'Encoding' }).getByRole('button', { name: 'Next page' }).click();
  await expect(tokens(page).locator('[data-token]').first()).toHaveAttribute('data-token', '1500');
});

test('pasted ids decode, and a bad one is named', async ({ page }) => {
  await page.getByRole('radio', { name: 'Decode' }).check();
  await page.getByLabel('Ids').fill("tensor([[-100, 97, 258, 259]], device='cuda:0')");
  await expect(page.getByRole('group', { name: 'Decoded text' })).toHaveText('a the</s>');
  await page.getByLabel('Ids').fill('97, 260');
  await expect(page.getByRole('alert')).toHaveText('No token has the id 260: this vocabulary ends at 259.');
});

test('a damaged tokenizer names its field, and the current one stays', async ({ page }) => {
  await input(page).fill('a the');
  await openFiles(page, {
    name: 'tokenizer.json',
    content: tinyTokenizerJson().replace('["h","e"]', '["h","missing"]'),
  });
  await expect(page.getByRole('alert')).toContainText('model.merges[1]');
  await input(page).press('!');
  await expect(ids(page)).toHaveText('97 258 33');
});

test('unknown tokens and a failed round trip are flagged', async ({ page }) => {
  const model = { type: 'WordLevel', vocab: { '[UNK]': 0, a: 1 }, unk_token: '[UNK]' };
  await openFiles(page, {
    name: 'tokenizer.json',
    content: JSON.stringify({ version: '1.0', added_tokens: [], pre_tokenizer: { type: 'Whitespace' }, model }),
  });
  await input(page).fill('a b');
  await expect(ids(page)).toHaveText('1 0');
  await expect(page.getByText('1 token is unknown')).toBeVisible();
  await expect(page.getByText('The round trip fails')).toContainText('"a [UNK]"');
});

test("the vocabulary counts each token, and leads to a token's rows", async ({ page }) => {
  await openFiles(page, jsonLines(ROWS));
  await page.getByRole('radio', { name: 'Vocabulary' }).check();
  await expect(page.getByText('260 tokens · counted in all 3 rows')).toBeVisible();
  await page.getByLabel('Only tokens never used').check();
  // Used: i, n, ·the, ·, e, d, t, he, and the two bytes of é.
  await expect(page.getByText('250 tokens')).toBeVisible();
  await page.getByLabel('Only tokens never used').uncheck();
  await page.getByRole('button', { name: 'Frequency' }).click();
  const top = page.getByRole('table', { name: 'Tokens' }).getByRole('row').nth(1);
  await expect(top.getByRole('cell')).toHaveText(['258', '·the', 'Ġthe', '4', '4']);
  await top.getByTitle('Show its rows').click();
  await expectRowCount(page, 2);
  await expect(cell(page, 1, 'count of token 258')).toHaveText('3');
});

test('tokenizers are compared on the text and on the dataset, by group', async ({ page, hub }) => {
  hub.seed('model', 'plain/bytes', { 'tokenizer.json': tinyTokenizerJson([]) });
  await openFiles(page, jsonLines(ROWS));
  await page.getByRole('radio', { name: 'Compare' }).check();
  await page.getByRole('button', { name: 'Add a tokenizer' }).click();
  await page.getByLabel('Hub model id or URL').fill('plain/bytes');
  await page.keyboard.press('Enter');
  await page.getByLabel('Group by').selectOption('language');
  const counts = page.getByRole('table', { name: 'Comparison' }).locator('tbody td:nth-last-child(4)');
  await expect(counts).toHaveText(['15', '28', '12', '25', '3', '3']);
  await page.getByRole('table', { name: 'Differing rows' }).getByRole('button').first().click();
  await page.getByRole('button', { name: 'Show the tokens of text' }).click();
  await expect(page.getByRole('region', { name: 'Row 1' }).locator('[data-token]')).toHaveText([
    't',
    'he',
    ' the',
    ' the',
    ' the',
  ]);

  await openView(page, 'Tokenize');
  await page.getByRole('button', { name: 'Take row 1' }).click();
  await expect(input(page)).toHaveValue('the the the the');
});
