import react from '@vitejs/plugin-react';
import { existsSync } from 'node:fs';
import { defineConfig, type Plugin } from 'vite';
import { CONTENT_SECURITY_POLICY } from './cli/policy.ts';
import { hubConfigFiles } from './scripts/hub-config-files.ts';
import { thirdPartyNotices } from './scripts/third-party-notices.ts';

/** Static hosts send no policy header, so the built pages carry the policy themselves. */
const policyTag: Plugin = {
  name: 'policy-tag',
  apply: 'build',
  transformIndexHtml: () => [
    {
      tag: 'meta',
      attrs: { 'http-equiv': 'Content-Security-Policy', content: CONTENT_SECURITY_POLICY },
      injectTo: 'head-prepend',
    },
  ],
};

/** The app's code is fetched with the page, although it runs only once the browser has been checked. */
const fetchAppAhead: Plugin = {
  name: 'fetch-app-ahead',
  apply: 'build',
  transformIndexHtml: (_, { bundle, path }) =>
    Object.keys(path === '/index.html' ? bundle! : {})
      .filter((file) => /^assets\/App-[\w-]{8}\.(js|css)$/.test(file))
      .map((file) => {
        const kind = file.endsWith('.js') ? { rel: 'modulepreload' } : { rel: 'preload', as: 'style' };
        return { tag: 'link', attrs: { ...kind, crossorigin: true, href: `./${file}` }, injectTo: 'head' };
      }),
};

/**
 * Keeps shared code out of a worker's entry file. WebKit evaluates an entry again when a chunk imports it, and then every
 * job runs twice.
 */
const entryAlone: Plugin = {
  name: 'entry-alone',
  options: (options) => ({ ...options, preserveEntrySignatures: 'strict' }),
};

/**
 * By default, each set of jobs that share a module gets a chunk, and a new worker would fetch fifty of them before its
 * first count. So each of these files makes one chunk with all that it imports and those before it have not taken.
 */
const chunksInOrder = (files: Record<string, RegExp>) =>
  Object.entries(files).map(([name, test], at, all) => ({ name, test, priority: all.length - at }));

const WORKER_CHUNKS = chunksInOrder({
  serve: /workers\/serve\.ts|lib\/(cache|format|limits|bytes\/text-batch|json\/(parse|stringify)|cells\/display)\.ts/,
  requests: /lib\/(bytes\/download|hub\/repo)\.ts/,
  addresses: /lib\/hub\/(parse-address|repo-info)\.ts|node_modules\/zod\//,
  tokenizing: /lib\/(tokenizer\/open|playground\/analyze|cells\/(spans|clip))\.ts/,
  downloading: /lib\/hub\/tokenizer-files\.ts/,
  tables: /workers\/scan-task\.ts/,
  plans: /lib\/text\/(rows\/messages|text-plan)\.ts/,
  cells: /lib\/(sequences\/read-cells|text\/rows\/shapes)\.ts/,
  parquet: /formats\/parquet\/open\.ts/,
  figures: /lib\/sequences\/(audit|figures|order)\.ts/,
  documents: /lib\/sequences\/row-detail\.ts/,
  counting: /lib\/sequences\/(count-rows|repeats)\.ts/,
});

/** The first has what the page needs to tell a browser that it lacks a feature, which the rest would fail on. */
const PAGE_CHUNKS = chunksInOrder({
  start:
    /(lib\/browser-support|workers\/web-worker)\.ts|node_modules\/react(-dom\/client|\/jsx-runtime)|vite\/(preload-helper|modulepreload)/,
  App: /shell\/App\.tsx/,
  TokenizeView: /tokenize\/TokenizeView\.tsx/,
  Dataset: /(Background|StepsShell|DatasetBar)\.tsx/,
  RowsView: /grid\/RowsView\.tsx/,
  BatchesView: /batches\/BatchesView\.tsx/,
});

export default defineConfig({
  base: './',
  plugins: [react(), policyTag, fetchAppAhead, hubConfigFiles(), thirdPartyNotices({ emit: true })],
  // Only the tokenizers of @huggingface/transformers are used, so its ONNX runtime is replaced by the bare interfaces.
  resolve: { alias: { 'onnxruntime-web/webgpu': 'onnxruntime-common' } },
  worker: {
    format: 'es',
    plugins: () => [entryAlone, thirdPartyNotices({ emit: false })],
    rolldownOptions: { output: { codeSplitting: { groups: WORKER_CHUNKS } } },
  },
  build: {
    target: 'es2023',
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    rolldownOptions: {
      input: ['index.html', 'oauth-callback.html'].filter((page) => existsSync(page)),
      output: { codeSplitting: { groups: PAGE_CHUNKS } },
    },
  },
  logLevel: 'warn',
});
