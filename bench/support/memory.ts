// Linux only.
import type { Page } from '@playwright/test';
import { readFileSync } from 'node:fs';

const SAMPLE_MS = 200;

export interface Memory {
  bytes: number;
  peakBytes: number;
}

interface TraceEvent {
  args?: { data?: { frames?: { processId: number }[] } };
}

/** Chromium has renderers of its own beside the page's, and only a trace says which is which. */
async function processOf(page: Page): Promise<number> {
  const browser = page.context().browser()!;
  await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline'] });
  const { traceEvents } = JSON.parse((await browser.stopTracing()).toString()) as { traceEvents: TraceEvent[] };
  return traceEvents.find(({ args }) => args?.data?.frames)!.args!.data!.frames![0]!.processId;
}

/** The resident memory of the page's process, workers included. Chromium can reset its peak, so the highest is kept. */
export async function watchMemory(page: Page): Promise<{ read: () => Memory; stop: () => void }> {
  const path = `/proc/${await processOf(page)}/status`;
  let peakBytes = 0;
  function read(): Memory {
    const status = readFileSync(path, 'utf8');
    const field = (name: string) => 1024 * Number(new RegExp(`${name}:\\s*(\\d+)`).exec(status)![1]);
    peakBytes = Math.max(peakBytes, field('VmHWM'));
    return { bytes: field('VmRSS'), peakBytes };
  }
  const timer = setInterval(read, SAMPLE_MS);
  return { read, stop: () => clearInterval(timer) };
}
