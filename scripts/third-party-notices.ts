import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';

/** Shared by the page's build and the worker's, which comes first. */
const packageFolders = new Set<string>();

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Record<
    string,
    string
  >;
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|notice|copying)/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8').trim());
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** Notes the packages that a bundle takes code from. With `emit`, writes their licences to `licenses.txt`. */
export function thirdPartyNotices({ emit }: { emit: boolean }): Plugin {
  return {
    name: 'third-party-notices',
    generateBundle() {
      for (const id of this.getModuleIds()) {
        const folder = /^[^\0]*node_modules\/(@[^/]+\/)?[^/]+/.exec(id.replaceAll('\\', '/'))?.[0];
        if (folder && existsSync(join(folder, 'package.json'))) packageFolders.add(folder);
      }
      if (!emit) return;
      const parts = [readFileSync('THIRD-PARTY-NOTICES.md', 'utf8'), ...Array.from(packageFolders, noticeOf).sort()];
      this.emitFile({ type: 'asset', fileName: 'licenses.txt', source: parts.join(`\n\n${'='.repeat(80)}\n\n`) });
    },
  };
}
