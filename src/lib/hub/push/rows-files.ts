import { openSource } from '../../bytes/open';
import { openTable } from '../../dataset/open-table';
import { resolveDataset } from '../../dataset/resolve';
import { AppError, errorDetails } from '../../errors';
import { readCardConfig, updateCard, type CardUpdate, type SplitFiles } from '../../export/card';
import { cardFeatures, featuresFingerprint } from '../../export/card-features';
import type { TableFile } from '../../table/types';
import type { RepoFile } from '../list-files';
import type { Repo } from '../repo';
import type { RowsContent, WantedFiles } from './types';

const CARD = 'README.md';

interface Split {
  config: string;
  split: string;
  files: TableFile[];
}

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);
/** A pattern of `datasets` that matches this path alone. */
const escapeGlob = (path: string): string => path.replace(/[*?[]/g, '[$&]');
const pathsOf = (files: TableFile[]): string[] => files.map(({ path }) => path);
const localFile = (path: string, blob: Blob): TableFile => ({ path, source: { kind: 'blob', name: path, blob } });

async function splitsOf(files: TableFile[], signal: AbortSignal): Promise<Split[]> {
  try {
    const { configs } = await resolveDataset(files, { signal });
    return configs.flatMap(({ name, splits }) =>
      splits.map((split) => ({ config: name, split: split.name, files: split.files })),
    );
  } catch (error) {
    if (errorDetails(error).code === 'no-readable-files') return [];
    throw error;
  }
}

async function readCard(existing: RepoFile[], signal: AbortSignal): Promise<string> {
  const file = existing.find(({ path }) => path === CARD);
  if (!file) return '';
  const source = await openSource(file.source, { signal });
  const bytes = await source.read(0, source.size, signal);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    const reason = 'It is not UTF-8, so its text could not be kept.';
    throw new AppError({ subject: CARD, reason, advice: 'Mend it on the Hub, or push to another repository.' });
  }
}

/** The usual `{folder}/{split}-*` where that means exactly these files, or else each by name. */
function patternsFor({ config, split }: Omit<Split, 'files'>, paths: string[], allPaths: string[]): SplitFiles {
  const prefix = shardPrefix(config, split);
  const matching = allPaths.filter((path) => path.startsWith(prefix));
  const exact = matching.length === paths.length && paths.every((path) => path.startsWith(prefix));
  return { config, split, patterns: exact ? [`${escapeGlob(prefix)}*`] : paths.map(escapeGlob) };
}

/** The layout that `push_to_hub` writes. */
const shardPrefix = (config: string, split: string): string => `${config === 'default' ? 'data' : config}/${split}-`;

/** Refuses a push after which `datasets` could not load the repository, or would load other rows than before. */
async function requireCompatible(
  repo: Repo,
  content: RowsContent,
  others: Split[],
  declared: unknown,
  signal: AbortSignal,
) {
  const foreign = others.flatMap(({ files }) => files).find(({ path }) => !/\.(parquet|parq|pq)$/i.test(path));
  if (foreign) {
    const reason = `It holds ${foreign.path}, and datasets cannot read Parquet beside another format.`;
    throw new AppError({ subject: repo.id, reason, advice: 'Push to another repository.' });
  }
  const sibling = others.find(({ config }) => config === content.config);
  if (!sibling) return;
  const { features } = content.shards[0]!;
  let same = featuresFingerprint(declared) === featuresFingerprint(cardFeatures(features));
  if (declared === undefined) {
    const open = (file: TableFile) => openTable({ files: [file], readOptions: {} }, { signal });
    const tables = await Promise.all([sibling.files[0]!, localFile('new.parquet', content.shards[0]!.blob)].map(open));
    const [theirs, ours] = tables.map((table) =>
      table.status().schema.fields.map(String).join().replaceAll('Large', ''),
    );
    same = theirs === ours;
  }
  if (same) return;
  throw new AppError({
    subject: repo.id,
    place: `config ${content.config}`,
    reason: `Its split ${sibling.split} has other columns or types than these rows, and the splits of a config must agree.`,
    advice: 'Give these rows a config of their own.',
  });
}

/** One split's shards and the updated card. The split's old files go, unless another split uses them too. */
export async function rowsFiles(
  repo: Repo,
  content: RowsContent,
  existing: RepoFile[],
  signal: AbortSignal,
): Promise<WantedFiles> {
  const { config, split, shards, recipe } = content;
  const prefix = shardPrefix(config, split);
  const number = (count: number) => String(count).padStart(5, '0');
  const write = new Map(
    shards.map(({ blob }, index) => [`${prefix}${number(index)}-of-${number(shards.length)}.parquet`, blob]),
  );

  const oldCard = await readCard(existing, signal);
  const declared = readCardConfig(oldCard, config);
  const withCard = (files: TableFile[], card: string) => [
    ...files.filter(({ path }) => path !== CARD),
    localFile(CARD, new Blob([card])),
  ];
  const splits = await splitsOf(withCard(existing, oldCard), signal);
  const own = splits.find((found) => found.config === config && found.split === split);
  const others = splits.filter((found) => found !== own);
  await requireCompatible(repo, content, others, declared.features, signal);

  const ownPaths = new Set(pathsOf(own?.files ?? []));
  const otherPaths = new Set(others.flatMap(({ files }) => pathsOf(files)));
  const taken = [...write.keys()].find((path) => otherPaths.has(path) && !ownPaths.has(path));
  if (taken) {
    throw new AppError({
      subject: repo.id,
      reason: `${taken} belongs to another split.`,
      advice: 'Choose another split or config.',
    });
  }
  const isOwnShard = (path: string) =>
    path.startsWith(prefix) && /^\d+-of-\d+[\w-]*\.parquet$/.test(path.slice(prefix.length));
  const isStale = (path: string) =>
    otherPaths.has(path) ? ownPaths.has(path) && isOwnShard(path) : ownPaths.has(path) || isOwnShard(path);
  const remove = pathsOf(existing).filter((path) => !write.has(path) && isStale(path));

  const gone = new Set([...remove, ...write.keys()]);
  const filesAfter = [
    ...existing.filter(({ path }) => !gone.has(path)),
    ...[...write].map(([path, blob]) => localFile(path, blob)),
  ];
  const pin = (kept: Split) => patternsFor(kept, pathsOf(kept.files), pathsOf(filesAfter));
  const siblings = others.filter((other) => other.config === config);
  const siblingPaths = new Set(siblings.flatMap(({ files }) => pathsOf(files)));
  const update: CardUpdate = {
    ...patternsFor(content, [...write.keys()], pathsOf(filesAfter)),
    title: repo.id.replace(/.*\//, ''),
    features: shards[0]!.features,
    rowCount: sum(shards.map(({ rowCount }) => rowCount)),
    arrowByteCount: sum(shards.map(({ arrowByteCount }) => arrowByteCount)),
    configByteCount: sum([
      ...shards.map(({ blob }) => blob.size),
      ...existing.filter(({ path }) => siblingPaths.has(path)).map(({ byteCount }) => byteCount),
    ]),
    recipe,
    keep: (!declared.declaresConfigs ? others : declared.namesSplits ? [] : siblings).map(pin),
  };

  // A wide pattern such as `data/*` would take the new shards into another split. Such a split is given its files by name.
  const after = await splitsOf(withCard(filesAfter, updateCard(oldCard, update)), signal);
  const grew = (before: Split) =>
    after.some(
      (now) =>
        now.config === before.config && now.split === before.split && now.files.some(({ path }) => write.has(path)),
    );
  const shares = ({ files }: Split) => files.some(({ path }) => ownPaths.has(path));
  update.keep.push(...others.filter((other) => grew(other) && !shares(other)).map(pin));
  return { write: write.set(CARD, new Blob([updateCard(oldCard, update)])), remove };
}
