import { defineConfig } from '@playwright/test';
import { lightLaunchOptions } from './scripts/chromium';

export default defineConfig({
  testDir: 'e2e',
  timeout: 90_000,
  expect: { timeout: 20_000 },
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    launchOptions: lightLaunchOptions(),
    viewport: { width: 1360, height: 860 },
    contextOptions: { reducedMotion: 'reduce' },
  },
  projects: [
    { name: 'chromium', testMatch: '*.spec.ts', testIgnore: ['*.parity.spec.ts', '*.install.spec.ts'] },
    // These install the package outside the checkout, and drive Firefox.
    { name: 'install', testMatch: '*.install.spec.ts', timeout: 480_000 },
    // These check the page's output with the Python references.
    { name: 'parity', testMatch: '*.parity.spec.ts', timeout: 240_000 },
  ],
});
