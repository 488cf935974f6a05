import { chromium, type LaunchOptions } from '@playwright/test';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export function findOnPath(names: readonly string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

/** The browser named by `BATCHGLASS_CHROMIUM`, else one on PATH, else Playwright's own if it is installed. */
export function findChromium(): string | undefined {
  const chosen = process.env.BATCHGLASS_CHROMIUM;
  if (chosen && !existsSync(chosen)) throw new Error(`BATCHGLASS_CHROMIUM is ${chosen}, which does not exist.`);
  return (
    chosen ||
    findOnPath(['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable']) ||
    [chromium.executablePath()].find((path) => existsSync(path))
  );
}

/** Without a graphics card, the emulated one takes more processor time than drawing without any. */
export function chromiumLaunchOptions(): LaunchOptions {
  return { executablePath: findChromium(), args: ['--disable-quic', '--disable-gpu'] };
}

/** Chromium's headless shell, if it is on PATH. It draws no browser around each page, and so runs tests much faster. */
export function lightLaunchOptions(): LaunchOptions {
  const shell = process.env.BATCHGLASS_CHROMIUM ? undefined : findOnPath(['chromium-headless-shell']);
  return { ...chromiumLaunchOptions(), ...(shell && { executablePath: shell }) };
}
