import { mkdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { launch, type ElementHandle } from 'puppeteer-core';
import { findOnPath } from '../scripts/chromium';
import { expect, test } from './support/app';

test('the main job runs in Firefox', async ({ appServer }, testInfo) => {
  const executablePath = findOnPath(['firefox-esr', 'firefox']);
  if (!executablePath) throw new Error('This test needs firefox-esr or firefox on PATH.');
  const downloads = testInfo.outputPath('downloads');
  mkdirSync(downloads, { recursive: true });
  const extraPrefsFirefox = {
    'browser.download.folderList': 2,
    'browser.download.dir': downloads,
    'browser.download.alwaysOpenPanel': false,
  };
  const browser = await launch({
    browser: 'firefox',
    executablePath,
    extraPrefsFirefox,
    defaultViewport: { width: 1360, height: 860 },
  });
  try {
    const page = await browser.newPage();
    const faults: unknown[] = [];
    page.on('pageerror', (error) => faults.push(error));
    page.setDefaultTimeout(60_000);
    const find = async (path: string) => (await page.waitForSelector(`xpath/${path}`))!;
    const click = async (path: string) => (await find(path)).click();
    const labelled = (label: string) => `//*[@id=//label[.="${label}"]/@for]`;
    const fill = async (label: string, text: string) => {
      await (await find(labelled(label))).evaluate((field) => (field as HTMLInputElement).select());
      await (await find(labelled(label))).type(text);
    };

    await page.goto(`${appServer.url}?vocab=600`);
    const input = (await find('//input[@id="open-files"]')) as ElementHandle<HTMLInputElement>;
    await input.uploadFile(resolve('e2e/fixtures/billion.parquet'));
    await (await find('//*[@role="grid"][@aria-rowcount="1000000001"]')).press('End');
    await find('//*[@role="gridcell"][.="999999999"]');
    await click('//button[@aria-label="Close dataset"]');

    await click('//button[@data-sample="code"]');
    await click('//*[@role="rowheader"][.="1"]');
    await find('//section[@aria-label="Row 1"]//dd');

    await click('//*[@role="tab"][.="Train"]');
    await click('//*[@role="tabpanel"]//button[.="Train"][not(@disabled)]');
    await click('//button[.="Download tokenizer.json"][not(@disabled)]');
    const downloaded = () => JSON.parse(readFileSync(join(downloads, 'tokenizer.json'), 'utf8'));
    await expect(() => expect(Object.keys(downloaded().model.vocab)).toHaveLength(600)).toPass({ timeout: 60_000 });

    await click('//*[@role="tab"][.="Tokenize"]');
    await fill('Text', '~');
    await find(`//*[@aria-label="Token ids"][normalize-space(.)="${downloaded().model.vocab['~']}"]`);

    await click('//*[@role="tab"][.="Batches"]');
    await find(`${labelled('Total tokens')}[@aria-busy="false"]`);
    await fill('Length', '4');
    await find(`${labelled('Padding share')}[.="0%"]`);
    await page.screenshot({ path: testInfo.outputPath('batches.png') as `${string}.png` });
    expect(faults).toEqual([]);
  } finally {
    await browser.close();
  }
});
