// From the paths and settings that `check` and `run` share to the work that they describe.
import { existsSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Engine } from '../src/engine/core/engine';
import { checkJobs } from '../src/engine/curation/scan';
import { datasetOf, nameOfFiles, sortedFiles } from '../src/engine/dataset/dataset';
import { recipeTable } from '../src/engine/dataset/recipe-table';
import { isRemoteSource, remoteFiles, spellOut } from '../src/engine/dataset/remote';
import { missingColumns } from '../src/engine/report/inputs';
import { loadedTokenizer } from '../src/engine/tokenizer/load';
import type { Scope, Work } from '../src/engine/work';
import { AppError } from '../src/lib/errors';
import { listNames } from '../src/lib/format';
import { addressToRecipe, withParameters } from '../src/lib/recipe/address';
import { readRecipeFile } from '../src/lib/recipe/address-file';
import { activeChecks } from '../src/lib/recipe/curation';
import { defaultRecipe, type Recipe } from '../src/lib/recipe/recipe';
import { namedColumns } from '../src/lib/recipe/text';
import { namedFiles, takeNamedFiles } from '../src/lib/steps/named-files';
import type { TableFile } from '../src/lib/table/types';
import { holdsText } from '../src/lib/text/text-columns';
import { workingFolder } from './environment';
import { listLocalFiles, type DiskPath } from './local-files';

export const INPUT_OPTIONS = { recipe: { type: 'string' }, set: { type: 'string', multiple: true } } as const;

export interface Inputs extends Work {
  /** Every local file that was named, which no output may replace. */
  paths: DiskPath[];
  /** The text columns that `--set` chose. */
  setColumns: string[];
}

const isAddress = (text: string): boolean => /^(https?|hf):\/\//.test(text);
const typedPath = (text: string): string => resolve(workingFolder(), text);

async function recipeOfFile(file: Blob, subject: string): Promise<Recipe> {
  const recipe = await readRecipeFile(file, subject);
  if (!recipe)
    throw new AppError({ subject, reason: 'This is not a recipe.', advice: 'Save one from Share in the page.' });
  return recipe;
}

async function namedRecipe(text: string): Promise<Recipe> {
  if (isAddress(text) || /^[?#]/.test(text)) {
    const link = new URL(text, 'http://localhost');
    // As a link it would hold no setting, and the command would run without any.
    if (/\.json$/i.test(link.pathname))
      throw new AppError({
        subject: '--recipe',
        reason: 'This is the address of a file, not a link from Share.',
        advice: 'Download it, and give its path.',
      });
    const { recipe, problems } = addressToRecipe(link);
    if (problems[0]) throw new AppError({ ...problems[0], advice: undefined });
    return recipe;
  }
  if (!statSync(typedPath(text), { throwIfNoEntry: false })?.isFile())
    throw new AppError({
      subject: text,
      reason: 'There is no such recipe file.',
      advice: 'Give a file, or a whole link.',
    });
  return recipeOfFile(new Blob([await readFile(typedPath(text))]), text);
}

function parseSetting(text: string): [string, string] {
  const at = text.indexOf('=');
  if (at < 1) throw new AppError({ subject: `--set ${text}`, reason: 'It takes NAME=VALUE.' });
  return [text.slice(0, at), text.slice(at + 1)];
}

/** Lists local paths, and tells the data in them from a tokenizer and a recipe. */
async function openPaths(engine: Engine, typed: string[]) {
  const local = await listLocalFiles(typed, workingFolder());
  const files = Array.from(local.files, ([name, path]): TableFile => {
    const { size, mtimeMs } = statSync(path);
    return { path: name, source: { kind: 'file', name, path, size, modifiedMs: mtimeMs } };
  });
  const sorted = await engine.get(sortedFiles(files, local.isFolder ? local.name : ''));
  return { ...local, ...sorted, notes: [...local.notes, ...sorted.notes], paths: Array.from(local.files.values()) };
}

/** Tells the paths that are for steps from those of the source. A recipe can only choose among the files that were named. */
async function withoutStepFiles(
  engine: Engine,
  recipe: Recipe,
  typed: string[],
  all: Awaited<ReturnType<typeof openPaths>> | undefined,
  hasOtherSource: boolean,
) {
  if (!all || namedFiles([recipe.steps, recipe.checks]).length === 0) return { local: all };
  const listed = await Promise.all(typed.map(async (path) => (await openPaths(engine, [path])).data));
  const { taken, rest } = takeNamedFiles(recipe, listed.flat());
  if (rest.length === 0 && !hasOtherSource) return { local: all };
  const otherDatasets = await Promise.all(
    taken.map((files) => engine.get(datasetOf({ name: nameOfFiles(files), origin: 'local', files, loose: true }))),
  );
  const sourcePaths = typed.filter((_, at) => listed[at]!.some((file) => rest.includes(file)));
  const local = sourcePaths.length > 0 ? await openPaths(engine, sourcePaths) : undefined;
  // One folder may hold the source and a step's files too.
  const isShared = sourcePaths.some((path) => listed[typed.indexOf(path)]!.some((file) => !rest.includes(file)));
  return {
    otherDatasets,
    local: local && isShared ? { ...local, data: takeNamedFiles(recipe, local.data).rest } : local,
  };
}

/** Only `--set` can name a local tokenizer, since a recipe may come from a stranger. */
async function localTokenizer(engine: Engine, typed: string | undefined) {
  if (!typed || isAddress(typed) || !(/^[./~]/.test(typed) || existsSync(typedPath(typed)))) return undefined;
  const { tokenizer, paths } = await openPaths(engine, [typed]);
  if (!tokenizer)
    throw new AppError({
      subject: typed,
      reason: 'There is no tokenizer here.',
      advice: 'Name a tokenizer.json, a SentencePiece model, or their folder.',
    });
  return { tokenizer, paths };
}

export async function openInputs(
  engine: Engine,
  positionals: string[],
  values: { recipe?: string; set?: string[] },
): Promise<Inputs> {
  const settings = (values.set ?? []).map(parseSetting);
  const urls = positionals.filter(isAddress);
  if (urls.length > 0 && urls.length < positionals.length)
    throw new AppError({ reason: 'Give local paths or URLs, not both.' });
  const setTokenizer = settings.findLast(([name]) => name === 'tokenizer')?.[1];
  const [named, given, own] = await Promise.all([
    values.recipe === undefined ? undefined : namedRecipe(values.recipe),
    positionals.length > urls.length ? openPaths(engine, positionals) : undefined,
    localTokenizer(engine, setTokenizer),
  ]);
  const base = named ?? (given?.recipe ? await recipeOfFile(given.recipe, 'The recipe') : defaultRecipe());
  const wanted = withParameters(base, settings, '--set');
  // The workers start on the other cores while the files are opened.
  if (activeChecks(wanted.checks).length > 0) engine.workers.pool.prepare(checkJobs.prepare, null);
  const { local, otherDatasets } = await withoutStepFiles(
    engine,
    wanted,
    positionals,
    given,
    isRemoteSource(base.source),
  );
  // Rows that are named here take the place of the recipe's own.
  const isReplaced =
    urls.length > 0 || Boolean(local?.data.length) || settings.some(([name]) => name === 'dataset' || name === 'url');
  const source = isReplaced
    ? { config: base.source.config, split: base.source.split, urls: urls[0] ? urls : undefined }
    : base.source;
  const recipe = withParameters({ ...base, source }, settings, '--set');
  // One that lies among the paths gives way to `--set`, as the recipe's does to both.
  const ownTokenizer = own?.tokenizer ?? (setTokenizer === undefined ? given?.tokenizer : undefined);
  if (ownTokenizer) recipe.tokenizer.id = undefined;

  async function openDataset() {
    if (local?.data.length) {
      if (isRemoteSource(recipe.source))
        throw new AppError({ reason: 'Give local paths or a remote dataset, not both.' });
      const { data: files, isFolder, notes } = local;
      return engine.get(
        datasetOf({
          name: isFolder ? local.name : nameOfFiles(files),
          origin: 'local',
          files,
          notes,
          loose: !isFolder,
        }),
      );
    }
    if (!isRemoteSource(recipe.source))
      throw new AppError({
        reason: 'There are no rows to read.',
        advice: 'Name files, a folder or a URL, or use --set dataset=OWNER/NAME.',
      });
    const { row: _row, ...spelled } = spellOut(recipe.source);
    return engine.get(datasetOf(await engine.get(remoteFiles(spelled))));
  }

  const from = ownTokenizer ?? recipe.tokenizer.id;
  const [dataset, tokenizer] = await Promise.all([
    openDataset(),
    from === undefined ? undefined : engine.get(loadedTokenizer(from)),
  ]);
  const paths = [...(given?.paths ?? []), ...(own?.paths ?? []), ...(values.recipe ? [typedPath(values.recipe)] : [])];
  return {
    dataset,
    otherDatasets,
    tokenizer,
    paths,
    setColumns: namedColumns(withParameters(defaultRecipe(), settings, '--set').text),
    recipe: { ...recipe, source: { ...recipe.source, ...dataset.source } },
  };
}

/** On the recipe's table. A saved choice of column may have been outdated by a step, but a typed one is a mistake. */
export async function openTable(engine: Engine, { paths: _paths, setColumns, ...work }: Inputs): Promise<Scope> {
  const scope = { ...work, table: await engine.get(recipeTable(work)) };
  const missing = missingColumns(scope).find((name) => setColumns.includes(name));
  if (missing === undefined) return scope;
  const names = scope.table.columns.filter(holdsText).map(({ name }) => name);
  const advice = names.length > 0 ? `Choose from ${listNames(names)}.` : undefined;
  throw new AppError({ subject: '--set', reason: `There is no text column named “${missing}”.`, advice });
}

export const NO_TOKENIZER = {
  reason: 'There is no tokenizer.',
  advice: 'Name one with --set tokenizer=, as a Hub id, a URL, or a local file or folder.',
};
