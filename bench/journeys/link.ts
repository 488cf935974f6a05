// Waits that start with a link. Playwright has Chromium copy every response to its inspector, which takes time
// from the count, so these use Puppeteer with that turned off.
import { realpathSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { launch, type Page } from 'puppeteer-core';
import { startServer } from '../../cli/server';
import { chromiumLaunchOptions } from '../../scripts/chromium';
import { exactFigure, findShown, type Setting, type Shown, totalOf, type Wanted, withHub } from './setting';

/** A new browser is busy with itself at first, and a page writes to its store after it has shown a result. */
const SETTLE_MS = 2000;
const TIMEOUT_MS = 600_000;

export interface Visit {
  page: Page;
  /** Follows a link to the file and the tokenizer in this view, until the element is there. */
  follow: (view: string, wanted: Wanted) => Promise<Shown>;
}

const settle = (): Promise<void> => new Promise((done) => setTimeout(done, SETTLE_MS));

/** Looks at each change of the page, since polling would take time from the work. */
const watchFor = (wanted: Wanted): string => `globalThis.shown = new Promise((resolve, reject) => {
  new MutationObserver(() => {
    try {
      const shown = (${findShown.toString()})(${JSON.stringify(wanted)});
      if (shown) resolve(shown);
    } catch (error) {
      reject(error);
    }
  }).observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
})`;

/** A new browser that has seen the landing page. The file is served beside the page, the tokenizer by a stand-in Hub. */
export function visit<Result>({ appFolder, path, tokenizer }: Setting, work: (visit: Visit) => Promise<Result>) {
  return withHub(tokenizer, async (hubUrl, named) => {
    const local = {
      name: 'bench',
      isFolder: false,
      files: new Map(path ? [[basename(path), realpathSync(path)]] : []),
      notes: [],
    };
    const { executablePath, args = [] } = chromiumLaunchOptions();
    const defaultViewport = { width: 1360, height: 860 };
    const options = { executablePath, args: [...args, '--no-sandbox'], defaultViewport, protocolTimeout: TIMEOUT_MS };
    const browser = await launch({ ...options, networkEnabled: false });
    const server = await startServer({ appFolder: appFolder ?? resolve('dist'), port: 0, hubUrl, local });
    try {
      const page = (await browser.pages())[0]!;
      await page.goto(server.url);

      async function follow(view: string, wanted: Wanted): Promise<Shown> {
        const file = path && { url: `${server.url}local/${basename(path)}` };
        const watching = await page.evaluateOnNewDocument(watchFor(wanted));
        await settle();
        const link = `${server.url}?${new URLSearchParams({ ...named, ...file, view }).toString()}`;
        await page.goto(link, { waitUntil: 'domcontentloaded' });
        const shown = (await page.evaluate('globalThis.shown')) as Shown;
        await page.removeScriptToEvaluateOnNewDocument(watching.identifier);
        return shown;
      }

      return await work({ page, follow });
    } finally {
      await browser.close();
      await server.close();
    }
  });
}

export const timeTotal = async ({ follow }: Visit) => totalOf(await follow('batches', exactFigure('Total tokens')));

/** The playground opens with a text of its own. */
export const timeFirstIds = ({ follow }: Visit) => follow('tokenize', { selector: '[aria-label="Token ids"]' });
