#!/usr/bin/env node
import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { version } from '../package.json';
import { listLocalFiles } from './local-files';
import { startServer } from './server';

/** Fixed, because the browser keeps saved tokenizers by origin. */
const DEFAULT_PORT = 7315;

const HELP = `Usage: batchglass [paths…] [--port N] [--no-open]

Serves Batchglass on this machine, and opens it on the given files or folders.

  --port N     The port to listen on (default ${DEFAULT_PORT}; 0 picks a free one).
               Saved tokenizers belong to the address, so keep to one port.
  --no-open    Print the address without opening a browser.
  --version    Print the version.
  --help       Print this text.

Environment:
  HF_ENDPOINT          The Hub's address (default https://huggingface.co).
  HF_OAUTH_CLIENT_ID   The OAuth app to sign in with.`;

function parsePort(text: string | undefined): number {
  if (text === undefined) return DEFAULT_PORT;
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new Error(`--port takes a number from 0 to 65535, not "${text}".`);
  return Number(text);
}

function parseHubUrl(text: string | undefined): string | undefined {
  if (!text) return undefined;
  if (!/^https?:\/\//.test(text) || !URL.canParse(text))
    throw new Error(`HF_ENDPOINT must be an http or https address, not "${text}".`);
  return text.replace(/\/+$/, '');
}

function openBrowser(url: string): void {
  const opener = process.platform === 'darwin' ? 'open' : process.platform === 'win32' ? 'explorer' : 'xdg-open';
  // The address is printed either way, so a machine without a desktop needs no message.
  spawn(opener, [url], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      port: { type: 'string' },
      'no-open': { type: 'boolean' },
      help: { type: 'boolean', short: 'h' },
      version: { type: 'boolean', short: 'v' },
    },
  });
  if (values.help) return console.log(HELP);
  if (values.version) return console.log(version);

  // `npm start` runs in the project's folder, but its paths were typed in the user's.
  const folder = (process.env.npm_lifecycle_event === 'start' && process.env.INIT_CWD) || process.cwd();
  const port = parsePort(values.port);
  const local = positionals.length > 0 ? await listLocalFiles(positionals, folder) : undefined;
  for (const note of local?.notes ?? []) console.warn(note);
  const server = await startServer({
    appFolder: fileURLToPath(new URL('../dist', import.meta.url)),
    port,
    local,
    hubUrl: parseHubUrl(process.env.HF_ENDPOINT),
    oauthClientId: process.env.HF_OAUTH_CLIENT_ID || undefined,
  });
  const address = local ? `${server.url}?local` : server.url;
  console.log(`Batchglass is at ${address}`);
  if (!values['no-open']) openBrowser(address);
}

main().catch((error: NodeJS.ErrnoException) => {
  const usage = error.code?.startsWith('ERR_PARSE_ARGS') ? '\nSee batchglass --help.' : '';
  console.error(`batchglass: ${error.message}${usage}`);
  process.exitCode = 1;
});
