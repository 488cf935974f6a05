// The rows of the table that are measured in the real app.
import type { Page } from '@playwright/test';
import { withApp } from '../support/browser';

const WHEEL_PX = 1500;
const MAX_SCROLL_MS = 8000;
/** Every this many turns of the wheel, the thumb is thrown somewhere else. */
const TURNS_PER_JUMP = 10;

const gridOf = (page: Page) => page.getByRole('grid', { name: 'Rows', exact: true });

/** From picking the file to its first cell on screen, on the page's own clock. */
async function openFile(page: Page, path: string): Promise<number> {
  const input = page.getByLabel('Open files', { exact: true });
  await input.waitFor({ state: 'attached' });
  const timing = await page.evaluateHandle(() => ({
    elapsedMs: new Promise<number>((resolve) => {
      let startMs = 0;
      document.addEventListener('change', () => (startMs = performance.now()), { capture: true });
      const observer = new MutationObserver(() => {
        if (document.querySelector('[aria-rowindex="2"] [data-column="id"]')?.textContent !== '0') return;
        observer.disconnect();
        resolve(performance.now() - startMs);
      });
      observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    }),
  }));
  await input.setInputFiles(path);
  return timing.evaluate(({ elapsedMs }) => elapsedMs);
}

/** In a new browser. Memory is the peak of the page's process, workers included, when the rows are on screen. */
export function firstRows(path: string): Promise<{ elapsedMs: number; peakBytes: number }> {
  return withApp(async ({ page, memory }) => ({
    elapsedMs: await openFile(page, path),
    peakBytes: memory().peakBytes,
  }));
}

/** Scrolls for as long as a search of every row runs, or `MAX_SCROLL_MS`. Chromium reports each task over 50 ms. */
export function scrollDuringScan(
  path: string,
): Promise<{ longTasksMs: number[]; turnCount: number; elapsedMs: number }> {
  return withApp(async ({ page }) => {
    await openFile(page, path);
    const grid = gridOf(page);
    const isScanning = async () => (await grid.getAttribute('aria-rowcount')) === '-1';
    while (await isScanning()) await page.waitForTimeout(50);
    // Most rows match, so there are always more of them to scroll through.
    await page.getByRole('searchbox').fill('the');
    while (!(await isScanning())) await page.waitForTimeout(10);
    await grid.locator('[aria-rowindex="20"]').hover();

    const longTasks = await page.evaluateHandle(() => {
      const durations: number[] = [];
      new PerformanceObserver((list) => durations.push(...list.getEntries().map((entry) => entry.duration))).observe({
        type: 'longtask',
      });
      return durations;
    });
    const startMs = performance.now();
    let turnCount = 0;
    while (performance.now() - startMs < MAX_SCROLL_MS && (await isScanning())) {
      await page.mouse.wheel(0, WHEEL_PX);
      if (++turnCount % TURNS_PER_JUMP > 0) continue;
      await grid.evaluate(
        (element, share) => element.scrollTo({ top: share * element.scrollHeight }),
        (turnCount * 0.037) % 0.9,
      );
    }
    const elapsedMs = performance.now() - startMs;
    await page.waitForTimeout(100);
    return { longTasksMs: await longTasks.jsonValue(), turnCount, elapsedMs };
  });
}
