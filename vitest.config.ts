import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    maxWorkers: Math.max(2, availableParallelism() - 1),
    projects: [
      { test: { name: 'unit', include: ['{src,cli,scripts,e2e}/**/*.test.ts'], testTimeout: 60_000 } },
      // These run the Python references, and download tokenizers by name.
      { test: { name: 'parity', include: ['parity/*/*.parity.ts'], testTimeout: 300_000, hookTimeout: 300_000 } },
    ],
  },
});
