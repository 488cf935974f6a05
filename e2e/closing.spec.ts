import type { Page } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { expect, expectRowCount, jsonLines, openFiles, openView, test } from './support/app';
import { TINY_TOKENIZER } from './support/tiny-tokenizer';

const ROWS = Array.from({ length: 300 }, (_, row) => ({ text: `row ${row}` }));
const closeButton = (page: Page) => page.getByRole('button', { name: 'Close dataset', exact: true });

/** In the page: closes the dataset as soon as a worker has been given the job named in `closeOn`. */
function installCloser() {
  const post = Reflect.get(Worker.prototype, 'postMessage');
  Worker.prototype.postMessage = function (request, transfer) {
    post.call(this, request, transfer);
    if (`${request.file}.${request.name}` !== window.closeOn) return;
    window.closeOn = undefined;
    queueMicrotask(() => document.querySelector('[aria-label="Close dataset"]').click());
  };
}

async function closeDuring(page: Page, job: string, start: () => Promise<unknown>): Promise<void> {
  await expect(closeButton(page)).toBeVisible();
  await page.evaluate((name) => void (window.closeOn = name), job);
  await start();
  await expect(closeButton(page)).toBeHidden();
}

async function expectWorkersLeft(page: Page, count: number): Promise<void> {
  // Time for what was cancelled to start another worker, if it would.
  await page.waitForTimeout(1000);
  await expect.poll(() => page.workers().length).toBe(count);
  await expect(page.getByRole('alert')).toHaveCount(0);
}

test.beforeEach(async ({ page }) => {
  await page.addInitScript(installCloser);
  await page.goto('/');
});

test('closing during a search ends every worker', async ({ page }) => {
  await openFiles(page, jsonLines(ROWS));
  // A worker that has searched before stops in time when it is cancelled, so Cancel alone does not end it.
  await page.getByRole('searchbox').fill('row 29');
  await expectRowCount(page, 11);
  await closeDuring(page, 'query.match', () => page.getByRole('searchbox').fill('row 1'));
  await expectWorkersLeft(page, 0);
});

// The last two belong to the comparison with the other split.
for (const job of ['tokens.countPartition', 'sequences.preview', 'table.open', 'tokens.hashPartition']) {
  test(`closing during ${job} leaves only the tokenizer’s worker`, async ({ page }) => {
    await openFiles(page, jsonLines(ROWS, 'train.jsonl'), jsonLines(ROWS.slice(0, 1), 'test.jsonl'));
    await expectRowCount(page, 300);
    await openView(page, 'Batches');
    await closeDuring(page, job, () => openFiles(page, ...TINY_TOKENIZER));
    await expectWorkersLeft(page, 1);
  });
}

test('opening and closing 50 datasets leaves memory flat', async ({ page }) => {
  test.slow();
  const session = await page.context().newCDPSession(page);
  const measure = async () => {
    await session.send('HeapProfiler.collectGarbage');
    const { usedSize, backingStorageSize } = await session.send('Runtime.getHeapUsage');
    return { bytes: usedSize + backingStorageSize, ...(await session.send('Memory.getDOMCounters')) };
  };
  // A selection of these rows is 200 kB, so keeping one for each dataset would show.
  const content = '{"n": "a"}\n'.repeat(50_000);
  const parquet = readFileSync('e2e/fixtures/media.parquet');
  let early;
  for (let round = 0; round < 50; round++) {
    const isParquet = round % 10 === 0;
    await openFiles(
      page,
      isParquet ? { name: `${round}.parquet`, content: parquet } : { name: `${round}.jsonl`, content },
    );
    await expectRowCount(page, isParquet ? 2 : 50_000);
    if (round % 3 === 1 && !isParquet) {
      await page.getByRole('searchbox').fill('a');
      await expect(page.getByRole('grid').locator('mark').first()).toBeVisible();
      await expectRowCount(page, 50_000);
    }
    await closeButton(page).click();
    if (round === 9) early = await measure();
  }
  await expect.poll(() => page.workers().length).toBe(0);
  const late = await measure();
  expect(late.bytes - early.bytes).toBeLessThan(2e6);
  expect(late.nodes - early.nodes).toBeLessThan(500);
  expect(late.jsEventListeners - early.jsEventListeners).toBeLessThan(50);
});
