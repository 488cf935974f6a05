import type { Page } from '@playwright/test';
import { setTimeout as sleep } from 'node:timers/promises';

const LAG_MS = Number(process.env.BATCHGLASS_TEST_LAG_MS ?? 0);

/** In the page. A worker's replies keep their order. */
function delayReplies(maxMs: number) {
  const listen = Reflect.get(Worker.prototype, 'addEventListener');
  Worker.prototype.addEventListener = function (type, listener) {
    let queue = Promise.resolve();
    const delayed = (event) => {
      const due = new Promise((resolve) => setTimeout(resolve, Math.random() * maxMs));
      queue = queue.then(() => due).then(() => listener(event));
    };
    listen.call(this, type, type === 'message' ? delayed : listener);
  };
}

/** With `BATCHGLASS_TEST_LAG_MS` set, workers' replies and scripts come late, so that races show on a fast machine. */
export async function addLag(page: Page): Promise<void> {
  if (LAG_MS === 0) return;
  await page.addInitScript(delayReplies, LAG_MS);
  await page.route(/\/assets\/[A-Z][^/]*\.js$/, (route) => sleep(Math.random() * LAG_MS).then(() => route.fallback()));
}

/** The job of this name, such as `tokenizer.describe`, is not given to its worker until the returned function is called. */
export async function holdJob(page: Page, job: string): Promise<() => Promise<void>> {
  const release = await page.evaluateHandle((name) => {
    const post = Reflect.get(Worker.prototype, 'postMessage');
    const held: (() => void)[] = [];
    Worker.prototype.postMessage = function (request, transfer) {
      const send = () => post.call(this, request, transfer);
      if (`${request.file}.${request.name}` === name) held.push(send);
      else send();
    };
    return () => {
      Worker.prototype.postMessage = post;
      for (const send of held) send();
    };
  }, job);
  return () => release.evaluate((run) => run());
}
