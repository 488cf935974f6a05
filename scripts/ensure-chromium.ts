import { spawnSync } from 'node:child_process';
import { findChromium, findOnPath } from './chromium';

function run(command: string, ...args: string[]): boolean {
  return spawnSync(command, args, { stdio: 'inherit', shell: process.platform === 'win32' }).status === 0;
}

if (!findChromium()) {
  console.log("No Chromium was found in BATCHGLASS_CHROMIUM or on PATH. Installing Playwright's.");
  const installed = run('npx', 'playwright', 'install', '--no-shell', 'chromium');
  if (!installed && process.getuid?.() === 0 && findOnPath(['apt-get'])) {
    console.log("That download failed. Installing Debian's chromium package.");
    if (run('apt-get', 'update', '-qq')) run('apt-get', 'install', '-y', '-qq', 'chromium');
  }
  if (!findChromium()) {
    console.error('Chromium could not be installed. Install it, and put it on PATH or in BATCHGLASS_CHROMIUM.');
    process.exit(1);
  }
}
