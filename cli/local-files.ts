import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

export interface LocalFiles {
  name: string;
  /** One folder was named, and is the dataset's root. */
  isFolder: boolean;
  /** From the path that the page sees to the real one. Nothing else on the disk is served. */
  files: Map<string, string>;
  /** What was left out, and why. */
  notes: string[];
}

const MAX_LOCAL_FILES = 100_000;

function isWithin(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** Lists the named files, and those below the named folders except dot-files and links that lead out of them. */
export async function listLocalFiles(typedPaths: readonly string[], workingFolder: string): Promise<LocalFiles> {
  const named = await Promise.all(
    typedPaths.map(async (typed) => {
      const path = resolve(workingFolder, typed);
      const real = await realpath(path).catch(() => {
        throw new Error(`${typed}: there is no such file or folder (looked for ${path}).`);
      });
      const info = await stat(real);
      if (!info.isFile() && !info.isDirectory()) throw new Error(`${typed} is neither a file nor a folder.`);
      return { path, real, isFolder: info.isDirectory() };
    }),
  );
  const first = named[0]!;
  const isOneFolder = named.length === 1 && first.isFolder;
  let root = isOneFolder ? first.path : dirname(first.path);
  while (root !== dirname(root) && !named.every(({ path }) => isWithin(root, path))) root = dirname(root);

  const files = new Map<string, string>();
  const linksOut: string[] = [];
  const add = (path: string, real: string) => {
    if (files.size >= MAX_LOCAL_FILES)
      throw new Error(`There are more than ${MAX_LOCAL_FILES} files. Name a smaller folder.`);
    files.set(relative(root, path).split(sep).join('/'), real);
  };

  /** `parents` are the real folders above, so that a link back to one of them ends the walk. */
  async function walk(path: string, parents: readonly string[]): Promise<void> {
    for (const name of (await readdir(path)).sort()) {
      if (name.startsWith('.')) continue;
      const child = join(path, name);
      const real = await realpath(child).catch(() => undefined);
      if (!real || !named.some((other) => isWithin(other.real, real))) {
        linksOut.push(child);
        continue;
      }
      const info = await stat(real);
      if (info.isFile()) add(child, real);
      else if (info.isDirectory() && !parents.includes(real)) await walk(child, [...parents, real]);
    }
  }

  for (const { path, real, isFolder } of named) {
    if (isFolder) await walk(path, [real]);
    else add(path, real);
  }
  const notes = linksOut.length > 0 ? [describeLinks(linksOut.map((path) => relative(root, path)))] : [];
  if (files.size === 0) throw new Error([`There are no files in ${typedPaths.join(', ')}.`, ...notes].join(' '));
  return { name: basename(named.length === 1 ? first.path : root), isFolder: isOneFolder, files, notes };
}

function describeLinks(paths: readonly string[]): string {
  const more = paths.length > 1 ? ` and ${paths.length - 1} more` : '';
  return `Left out ${paths[0]}${more}: a link that leads out of the named paths is not served. Name it to open it.`;
}
