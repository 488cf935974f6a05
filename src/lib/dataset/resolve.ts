import { AppError } from '../errors';
import { plural } from '../format';
import { mapLimited } from '../formats/concurrency';
import { looksLikeJsonLog } from '../formats/eval/sniff';
import type { TableFile } from '../table/types';
import { encodeUtf8 } from '../text/text-batch';
import { type CardConfigs, cardConfigs } from './card-configs';
import { defaultSplits } from './default-rules';
import { findFacets, missingShardWarnings } from './facets';
import { baseName, byPath, formatByName, isHidden, isReserved, listNames, ofCommonestFormat } from './paths';
import { readText } from './read-text';
import { savedFolderConfigs } from './saved-folder';
import type { DatasetConfig, DatasetLayout, DatasetSplit } from './types';

export interface ResolveOptions {
  /**
   * `folder`, the default, is a folder or a repository, which follows the rules of `datasets`. `loose` files were picked
   * one by one, so each is wanted. `shards` are one table in the order given, whatever their names.
   */
  arrangement?: 'folder' | 'loose' | 'shards';
  signal?: AbortSignal;
}

const SNIFF_BYTES = 4096;
const MAX_SNIFFED_FILES = 2000;
const FILES_AT_ONCE = 8;
/** Inspect names a log after the time that its run began. */
const JSON_LOG_NAME = /^\d{4}-\d\d-\d\dT\d\d[:-]\d\d.*\.json$/;
const LOG_LISTINGS = new Set(['logs.json', 'listing.json', 'eval-set.json']);
const NOT_DATA =
  /^(?:README|LICEN[CS]E|NOTICE|CITATION|_SUCCESS|_metadata|_common_metadata)\b|\.(?:md|py|ipynb|ya?ml|crc|lock)$/i;
const DATA_START = /^(?:PAR1|ARROW1|\uFFFD{4}|\{")/;
const natural = new Intl.Collator('en', { numeric: true });

const oneConfig = (splits: DatasetSplit[]): DatasetConfig[] => (splits.length > 0 ? [{ name: 'default', splits }] : []);
const filesOf = (configs: DatasetConfig[]) =>
  new Set(configs.flatMap(({ splits }) => splits.flatMap(({ files }) => files)));
const pathsOf = (files: TableFile[]) => listNames(files.map(({ path }) => path));

/** Sorts a dataset's files into configs and splits. A data file that is in none of them is named in a warning. */
export async function resolveDataset(given: TableFile[], options: ResolveOptions = {}): Promise<DatasetLayout> {
  const { arrangement = 'folder', signal } = options;
  const finish = ({ configs, defaultConfig, warnings }: CardConfigs, faceted = false): DatasetLayout => ({
    configs,
    defaultConfig: defaultConfig ?? (configs.find(({ name }) => name === 'default') ?? configs[0]!).name,
    faceted,
    warnings: [...warnings, ...missingShardWarnings([...filesOf(configs)])],
  });
  // One file is opened whatever its name, unless it is all that a new repository has.
  const isAlone =
    given.length === 1 && (arrangement === 'loose' || !(isHidden(given[0]!.path) || isReserved(given[0]!.path)));
  if (isAlone || (arrangement === 'shards' && given.length > 0)) {
    const name = defaultSplits(given).find((split) => split.files.length === given.length)?.name ?? 'train';
    const layout = finish({ configs: oneConfig([{ name, files: given }]), warnings: [] });
    return isAlone ? { ...layout, warnings: [] } : layout;
  }

  const files = given.toSorted(arrangement === 'loose' ? (a, b) => natural.compare(a.path, b.path) : byPath);
  const saved = await savedFolderConfigs(files, signal);
  if (saved.configs.length > 0) return finish(saved);

  const readme = files.find(({ path }) => path === 'README.md');
  const card = await cardConfigs(readme ? await readText(readme, signal) : '', files);
  const visible = files.filter(({ path }) => !isHidden(path) && !isReserved(path) && !NOT_DATA.test(baseName(path)));
  const unused = (configs: DatasetConfig[], among: TableFile[]) => {
    const used = filesOf(configs);
    return among.filter((file) => !used.has(file) && !LOG_LISTINGS.has(baseName(file.path)));
  };
  const leftOut = (rest: TableFile[], why: string) =>
    rest.length > 0
      ? [
          `${plural(rest.length, 'file was', 'files were')} not opened, ${why}: ${pathsOf(rest)}. A file opens when it is dropped alone.`,
        ]
      : [];
  if (card.configs.length > 0) {
    // A repository's author has chosen what to leave out. Someone who drops files may not know that a README does so.
    const rest = unused(card.configs, visible).filter((file) => file.source.kind === 'blob' && formatByName(file.path));
    return finish({ ...card, warnings: [...card.warnings, ...leftOut(rest, 'being in no config of README.md')] });
  }

  const data = await dataFiles(visible, arrangement === 'loose', signal);
  const logs = await evalLogs(arrangement === 'loose' ? given.filter((file) => data.includes(file)) : data, signal);
  const facets = logs.length > 0 ? undefined : findFacets(ofCommonestFormat(data));
  const splits = logs.length > 0 ? [{ name: 'logs', files: logs }] : defaultSplits(data);
  const narrowed = splits.map((split) => ({ ...split, files: ofCommonestFormat(split.files) }));
  const configs = facets ?? oneConfig(arrangement === 'loose' || logs.length > 0 ? splits : narrowed);
  if (configs.length === 0) throw noReadableFiles(files);

  const warnings = [...card.warnings];
  const rest = unused(configs, data);
  if (arrangement === 'loose' && rest.length > 0) {
    configs[0]!.splits.push({ name: 'other', files: rest });
    warnings.push(`The split "other" has the files whose names put them in no split: ${pathsOf(rest)}.`);
  } else warnings.push(...leftOut(rest, 'being in no split or of another format'));
  if (arrangement === 'loose') warnings.push(...leftOut(unused(configs, files), 'not being named like data'));
  return finish({ configs, warnings }, facets !== undefined);
}

/** Those of these files that are on this computer, and whose first bytes pass the test. */
async function sniff(
  files: TableFile[],
  test: (head: string) => boolean,
  signal?: AbortSignal,
): Promise<Set<TableFile>> {
  const local = files.filter(({ source }) => source.kind === 'blob').slice(0, MAX_SNIFFED_FILES);
  const passed = await mapLimited(local, FILES_AT_ONCE, async (file) =>
    test(await readText(file, signal, SNIFF_BYTES)),
  );
  return new Set(local.filter((_, at) => passed[at]));
}

async function dataFiles(files: TableFile[], isLoose: boolean, signal?: AbortSignal): Promise<TableFile[]> {
  const named = files.filter(({ path }) => formatByName(path));
  if (named.length > 0 && !isLoose) return named;
  const recognised = await sniff(
    files.filter(({ path }) => !formatByName(path)),
    (head) => DATA_START.test(head),
    signal,
  );
  const found = files.filter((file) => formatByName(file.path) || recognised.has(file));
  return found.length === 0 && isLoose ? files : found;
}

async function evalLogs(files: TableFile[], signal?: AbortSignal): Promise<TableFile[]> {
  const byName = ({ path }: TableFile) => path.endsWith('.eval') || JSON_LOG_NAME.test(baseName(path));
  const json = files.filter((file) => file.path.endsWith('.json'));
  const recognised = await sniff(json, (head) => looksLikeJsonLog(encodeUtf8(head)), signal);
  const hasLogs = recognised.size > 0 || files.some(({ path }) => path.endsWith('.eval'));
  return hasLogs ? files.filter((file) => byName(file) || recognised.has(file)) : [];
}

function noReadableFiles(files: TableFile[]): AppError {
  const shown = files.toSorted((a, b) => Number(isHidden(a.path)) - Number(isHidden(b.path)));
  return new AppError({
    reason: `There is no data file that Batchglass can read${shown.length > 0 ? ` among ${pathsOf(shown)}` : ''}.`,
    advice: 'It reads Parquet, Arrow, JSON Lines, JSON, CSV, TSV, plain text and Inspect logs.',
    code: 'no-readable-files',
  });
}
