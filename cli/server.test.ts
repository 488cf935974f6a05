import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { listLocalFiles } from './local-files';
import { startServer, type AppServer } from './server';

const root = mkdtempSync(join(tmpdir(), 'batchglass-cli-'));
const at = (path: string) => join(root, path);
let server: AppServer;

/** `fetch` would tidy the path and refuse to set `Host`. */
function get(path: string, headers: Record<string, string> = {}, method = 'GET') {
  return new Promise<{ status: number; body: string; headers: Record<string, unknown> }>((resolve, reject) => {
    request(server.url, { path, headers, method }, async (response) => {
      resolve({ status: response.statusCode!, headers: response.headers, body: (await response.toArray()).join('') });
    })
      .on('error', reject)
      .end();
  });
}

beforeAll(async () => {
  for (const folder of ['app', 'data/train']) mkdirSync(at(folder), { recursive: true });
  writeFileSync(at('app/index.html'), 'the app');
  writeFileSync(at('secret.txt'), 'secret');
  writeFileSync(at('data/train/a b#.jsonl'), '0123456789');
  writeFileSync(at('data/page.html'), '<script></script>');
  writeFileSync(at('data/swapped.txt'), 'harmless');
  writeFileSync(at('data/.env'), 'secret');
  symlinkSync(at('secret.txt'), at('data/out.txt'));
  symlinkSync(root, at('data/up'));
  symlinkSync(at('data'), at('data/train/loop'));
  symlinkSync(at('data/page.html'), at('data/within.txt'));
  server = await startServer({
    appFolder: at('app'),
    port: 0,
    local: await listLocalFiles(['data'], root),
    hubUrl: 'http://127.0.0.1:9',
  });
});

afterAll(async () => {
  await server.close();
  rmSync(root, { recursive: true });
});

test('lists the named folder without dot-files, loops or links that lead out', async () => {
  const { name, files, notes } = JSON.parse((await get('/local.json')).body);
  expect(name).toBe('data');
  expect(files.map(({ path }) => path)).toEqual(['page.html', 'swapped.txt', 'train/a b#.jsonl', 'within.txt']);
  expect(files[0].version).toBe((await get('/local/page.html')).headers.etag);
  expect(notes[0]).toMatch(/Left out out\.txt and 1 more/);
});

test('serves ranges', async () => {
  const path = '/local/train/a%20b%23.jsonl';
  expect(await get(path, { range: 'bytes=2-4' })).toMatchObject({
    status: 206,
    body: '234',
    headers: { 'content-range': 'bytes 2-4/10' },
  });
  expect((await get(path, { range: 'bytes=-3' })).body).toBe('789');
  expect((await get(path, { range: 'bytes=8-99' })).body).toBe('89');
  expect((await get(path, { range: 'bytes=10-' })).status).toBe(416);
  expect(await get(path)).toMatchObject({ status: 200, body: '0123456789' });
});

test.each([
  '/../secret.txt',
  '/local/../secret.txt',
  '/local/%2e%2e/secret.txt',
  '/local/..%2fsecret.txt',
  '/local/out.txt',
  '/local/up/secret.txt',
  '/local/.env',
  '/local/train',
])('does not serve %s', async (path) => {
  expect((await get(path)).status).toBe(404);
});

test('sends large ranges side by side, also after some were given up', async () => {
  const content = createHash('shake256', { outputLength: 20e6 }).update('seed').digest();
  writeFileSync(at('large.bin'), content);
  const own = await startServer({ appFolder: at('app'), port: 0, local: await listLocalFiles(['large.bin'], root) });
  const from = (start) => fetch(`${own.url}local/large.bin`, { headers: { range: `bytes=${start}-` } });
  for (const start of [0, 1]) await (await from(start)).body.cancel();
  const starts = [0, 7, 3e6, 19.9e6];
  const bodies = await Promise.all(starts.map(async (start) => Buffer.from(await (await from(start)).arrayBuffer())));
  await own.close();
  expect(bodies.map((body, index) => body.equals(content.subarray(starts[index])))).toEqual(starts.map(() => true));
});

test('does not follow a link that has taken the place of a file', async () => {
  rmSync(at('data/swapped.txt'));
  symlinkSync(at('secret.txt'), at('data/swapped.txt'));
  expect((await get('/local/swapped.txt')).status).toBe(404);
});

test('refuses other sites, and answers through a tunnel', async () => {
  expect((await get('/', { host: 'rebound.example' })).status).toBe(403);
  expect((await get('/local.json', { origin: 'https://other.example' })).status).toBe(403);
  expect((await get('/local/page.html', { 'sec-fetch-site': 'cross-site' })).status).toBe(403);
  expect((await get('/', { 'sec-fetch-site': 'cross-site' })).status).toBe(200);
  expect((await get('/local.json', { host: 'localhost:8080', origin: 'http://localhost:8080' })).status).toBe(200);
  expect((await get('/', {}, 'POST')).status).toBe(405);
  expect((await get('/%')).status).toBe(400);
});

test("sends the policy and the Hub's address, and never a user's file as a page", async () => {
  expect((await get('/')).headers['content-security-policy']).toContain("script-src 'self' 'wasm-unsafe-eval';");
  expect(JSON.parse((await get('/config.json')).body)).toEqual({ hubUrl: 'http://127.0.0.1:9' });
  expect((await get('/local/page.html')).headers['content-type']).toBe('application/octet-stream');
});

test('explains a taken port and a missing path', async () => {
  const port = Number(new URL(server.url).port);
  await expect(startServer({ appFolder: at('app'), port })).rejects.toThrow(`Port ${port} is taken`);
  await expect(listLocalFiles(['nowhere.parquet'], root)).rejects.toThrow(
    'nowhere.parquet: there is no such file or folder',
  );
});
