import { defineConfig } from 'vite';

export default defineConfig({
  publicDir: false,
  ssr: { noExternal: true },
  build: { ssr: 'cli/batchglass.ts', outDir: 'dist-cli', target: 'node20' },
  logLevel: 'warn',
});
