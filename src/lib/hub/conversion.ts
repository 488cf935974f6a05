import type { DatasetConfig, DatasetLayout } from '../dataset/types';
import type { TableFile } from '../table/types';

/** `{config}/[partial-]{split}[-partN]/0000.parquet` */
const CONVERTED_PATH = /^([^/]+)\/(partial-)?([^/]+?)(?:-part(\d+))?\/(\d{4,})\.parquet$/;

/** The item that has the name of `fresh`, which is added if there is none. */
function named<Item extends { name: string }>(items: Item[], fresh: Item): Item {
  const found = items.findLast(({ name }) => name === fresh.name);
  if (!found) items.push(fresh);
  return found ?? fresh;
}

/** Recognises the Hub's Parquet conversion by its paths, since a pinned commit does not say which branch it is on. */
export function conversionLayout(repoFiles: TableFile[]): DatasetLayout | undefined {
  const shards = [];
  for (const file of repoFiles.filter(({ path }) => !path.startsWith('.'))) {
    const [, config, partial, split, part = 0, index] = CONVERTED_PATH.exec(file.path) ?? [];
    if (!config || !split) return undefined;
    shards.push({ file, config, split, partial, part: Number(part), index: Number(index) });
  }
  if (shards.length === 0) return undefined;
  shards.sort(
    (a, b) => Number(b.split === 'train') - Number(a.split === 'train') || a.part - b.part || a.index - b.index,
  );

  const configs: DatasetConfig[] = [];
  for (const { file, config, split } of shards) {
    const { splits } = named(configs, { name: config, splits: [] });
    named(splits, { name: split, files: [] }).files.push(file);
  }
  const cutShort = [
    ...new Set(shards.filter(({ partial }) => partial).map(({ config, split }) => `${config}/${split}`)),
  ];
  return {
    configs,
    defaultConfig: (configs.find(({ name }) => name === 'default') ?? configs[0]!).name,
    faceted: false,
    warnings:
      cutShort.length > 0
        ? [`The Hub’s conversion is partial: it has only the first 5 GB of ${cutShort.join(', ')}.`]
        : [],
  };
}
