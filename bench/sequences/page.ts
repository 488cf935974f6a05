import type { Page } from '@playwright/test';
import { join } from 'node:path';

/** From picking the file to its exact total, with the tokenizer chosen beforehand, as the peer has it. */
export async function timeCount(
  page: Page,
  tokenizerFolder: string,
  path: string,
): Promise<{ seconds: number; total: number }> {
  const input = page.getByLabel('Open files', { exact: true });
  await input.setInputFiles(['tokenizer.json', 'tokenizer_config.json'].map((file) => join(tokenizerFolder, file)));
  await page.getByRole('button', { name: /^Tokenizer.*tokenizer\.json/ }).waitFor();
  await page.getByRole('tab', { name: 'Batches' }).click();
  const startMs = performance.now();
  await input.setInputFiles(path);
  const total = await page.getByLabel('Total tokens').elementHandle();
  await page.waitForFunction((output) => output?.getAttribute('aria-busy') === 'false', total, { polling: 20 });
  return {
    seconds: (performance.now() - startMs) / 1000,
    total: Number((await total!.textContent())!.replaceAll(',', '')),
  };
}

export const waitUntilSettled = (page: Page) =>
  page.waitForFunction(() => !document.querySelector('[aria-busy="true"]'));

/**
 * Sets each length in turn. Gives the milliseconds from each input event to the first frame after the matrix is drawn
 * anew, and to the first after the figures are too.
 */
export async function timeLengths(page: Page, lengths: number[]): Promise<{ matrixMs: number[]; bothMs: number[] }> {
  await waitUntilSettled(page);
  const field = await page.getByLabel('Length', { exact: true }).elementHandle();
  const figure = await page.getByLabel('Rows cut', { exact: true }).elementHandle();
  return page.evaluate(
    async ({ input, output, values }) => {
      const matrix = document.querySelector('[aria-label="Batch"] [aria-busy]')!;
      const times = { matrixMs: [] as number[], bothMs: [] as number[] };
      for (const value of values) {
        await new Promise(requestAnimationFrame);
        const startMs = performance.now();
        // React ignores a value that is assigned through the element's own property.
        Reflect.set(HTMLInputElement.prototype, 'value', String(value), input);
        input!.dispatchEvent(new Event('input', { bubbles: true }));
        let matrixMs: number | undefined;
        do {
          await new Promise(requestAnimationFrame);
          if (matrix.ariaBusy === 'false') matrixMs ??= performance.now() - startMs;
        } while (matrixMs === undefined || output!.ariaBusy === 'true');
        times.matrixMs.push(matrixMs);
        times.bothMs.push(performance.now() - startMs);
      }
      return times;
    },
    { input: field, output: figure, values: lengths },
  );
}
