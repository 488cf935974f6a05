import type { TableFile } from '../table/types';

/** `{config}/[partial-]{split}[-partN]/0000.parquet` */
const CONVERTED_PATH = /^([^/]+)\/(partial-)?([^/]+?)(?:-part(\d+))?\/(\d{4,})\.parquet$/;

export interface Conversion {
  /** Its files, with a card that names their configs and splits. */
  files: TableFile[];
  /** As `config/split`. The Hub stops converting a split at 5 GB. */
  partialSplits: string[];
}

/** Recognises the Hub's Parquet conversion by its paths, since a pinned commit does not say which branch it is on. */
export function readConversion(repoFiles: TableFile[]): Conversion | undefined {
  const files = repoFiles.filter(({ path }) => !path.startsWith('.'));
  const matches = files.map(({ path }) => CONVERTED_PATH.exec(path)).filter((match) => match !== null);
  if (files.length === 0 || matches.length < files.length) return undefined;
  matches.sort((a, b) => Number(a[4] ?? 0) - Number(b[4] ?? 0));

  const configs = new Map<string, Map<string, Set<string>>>();
  const partialSplits = new Set<string>();
  for (const [path, config = '', partial, split = ''] of matches) {
    const splits = configs.get(config) ?? new Map<string, Set<string>>();
    const pattern = `${escapeGlob(path.slice(0, path.lastIndexOf('/')))}/*.parquet`;
    configs.set(config, splits.set(split, (splits.get(split) ?? new Set<string>()).add(pattern)));
    if (partial) partialSplits.add(`${config}/${split}`);
  }
  const declared = [...configs].map(([name, splits]) => ({
    config_name: name,
    data_files: [...splits]
      .sort(([a], [b]) => Number(b === 'train') - Number(a === 'train'))
      .map(([split, patterns]) => ({ split, path: [...patterns] })),
  }));
  const blob = new Blob([`---\nconfigs: ${JSON.stringify(declared)}\n---\n`]);
  const card: TableFile = { path: 'README.md', source: { kind: 'blob', name: 'README.md', blob } };
  return { files: [card, ...files], partialSplits: [...partialSplits] };
}

/** A pattern of `datasets` that matches this path alone. */
export const escapeGlob = (path: string): string => path.replace(/[*?[]/g, '[$&]');
