// Plain JavaScript, because this runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync } from 'node:fs';

const LOCK = 'package-lock.json';
const INSTALLED_LOCK = 'node_modules/.installed-lock.json';

if (!existsSync(INSTALLED_LOCK) || !readFileSync(INSTALLED_LOCK).equals(readFileSync(LOCK))) {
  console.log('Installing dependencies.');
  // No dependency needs its install script, and our own `prepare` would build a second time.
  const { status } = spawnSync('npm ci --ignore-scripts --include=dev', { stdio: 'inherit', shell: true });
  if (status !== 0) process.exit(status ?? 1);
  copyFileSync(LOCK, INSTALLED_LOCK);
}
