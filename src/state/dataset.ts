import { create } from 'zustand';
import type { DatasetLayout, SplitChoice } from '../lib/dataset/types';
import { AppError } from '../lib/errors';
import { defaultRecipe, type Recipe } from '../lib/recipe/recipe';
import type { TableFile } from '../lib/table/types';
import { pool } from '../workers/pool';
import { latestSignal, track } from './activity';
import { dismissAlert, reportError, useAlerts, type Alert } from './alerts';
import { replaceRecipe, updateRecipe, useRecipe } from './recipe';
import { dataLane, indexTable, planTable, startTable, tableJobs, type Dataset, type OpenTable } from './table';

interface DatasetState {
  dataset?: Dataset;
  /** Replaced as its index grows. `table.key` changes only with the rows, and `table.complete` says when scans can run. */
  table?: OpenTable;
  /** Indexing failed, or was cancelled or declined. `resumeIndexing` goes on. */
  indexStopped: boolean;
}

export const useDataset = create<DatasetState>(() => ({ indexStopped: false }));

export interface OpenRequest {
  name: string;
  origin: Dataset['origin'];
  files: TableFile[];
  /** The files were picked one by one, and are not the contents of a folder. */
  loose?: boolean;
  /** Sorts the files into configs and splits, where their names are not to decide that. */
  layout?: DatasetLayout;
  notes?: string[];
  /** Becomes the recipe's source when the dataset has opened. */
  source?: Recipe['source'];
  /** The recipe's settings were written for this dataset, as a link's are. Otherwise those of the one before it go. */
  keepSettings?: boolean;
  /** The alerts that a successful opening makes stale: by default, those that are there when it starts. */
  earlierAlerts?: readonly Alert[];
  signal?: AbortSignal;
}

const nextOpening = latestSignal();
const nextIndexing = latestSignal();
let nextDatasetId = 0;
/** The key of the table that is open or opening for the recipe. */
let wantedKey: string | undefined;

/** Without the settings that name one dataset's splits, columns and rows. */
function withoutDatasetSettings(recipe: Recipe): Recipe {
  const { source, read, query, text, corpus, evals } = defaultRecipe();
  return { ...recipe, source, read, query, text, corpus, evals, view: { name: recipe.view.name } };
}

/** Resolves when the first rows can be shown. If it throws, what was open stays open. */
export async function openDataset(request: OpenRequest): Promise<void> {
  const { name, origin, files, loose, notes = [] } = request;
  const signal = AbortSignal.any([nextOpening(), ...(request.signal ? [request.signal] : [])]);
  const { earlierAlerts = useAlerts.getState().alerts } = request;
  const layout =
    request.layout ??
    (await track(
      `Opening ${name}`,
      (job) => dataLane.run(tableJobs.resolve, { files, loose }, { signal: job.signal }),
      signal,
    ));
  const dataset: Dataset = { id: nextDatasetId++, name, origin, files, layout, notes };

  // With nothing open, the settings came from a link that was waiting for these files.
  const keep = request.keepSettings ?? !useDataset.getState().dataset;
  const settings = () => (keep ? useRecipe.getState() : withoutDatasetSettings(useRecipe.getState()));
  const { source: earlier, read } = settings();
  let source = request.source ?? { config: earlier.config, split: earlier.split };
  let plan: ReturnType<typeof planTable>;
  let choiceError: unknown;
  try {
    plan = planTable(dataset, source, read);
  } catch (error) {
    choiceError = error;
    source = { ...source, config: undefined, split: undefined };
    plan = planTable(dataset, source, read);
  }
  const table = await startTable(name, plan, signal);

  for (const { message } of earlierAlerts) dismissAlert(message);
  if (choiceError) reportError(choiceError, { subject: name });
  show(dataset, table, { ...settings(), source });
}

function closeTable(key: string): void {
  // Closing the dataset ended the worker, and a job would start another.
  if (useDataset.getState().dataset) void dataLane.run(tableJobs.close, key).catch(() => {});
}

function show(dataset: Dataset, table: OpenTable, recipe?: Recipe): void {
  const before = useDataset.getState().table;
  if (before && before.key !== table.key) closeTable(before.key);
  wantedKey = table.key;
  // Listeners of the recipe must not apply the new settings to the old table, nor the reverse.
  useDataset.setState({ dataset: undefined, table: undefined });
  if (recipe) replaceRecipe(recipe);
  useDataset.setState({ dataset, table });
  resumeIndexing();
}

export function resumeIndexing(): void {
  const { table } = useDataset.getState();
  if (!table || table.complete) return;
  const signal = nextIndexing();
  const grow = (grown: OpenTable) => {
    const { columns } = useDataset.getState().table ?? grown;
    // Unchanged columns keep their identity, so that the grid keeps its cells.
    const same = JSON.stringify(columns) === JSON.stringify(grown.columns);
    if (!signal.aborted) useDataset.setState({ table: same ? { ...grown, columns } : grown });
  };
  useDataset.setState({ indexStopped: false });
  indexTable(table, signal, grow).then(grow, (error: unknown) => {
    if (signal.aborted) return;
    useDataset.setState({ indexStopped: true });
    reportError(error);
  });
}

export function closeDataset({ keepSettings = false } = {}): void {
  nextOpening();
  nextIndexing();
  wantedKey = undefined;
  useDataset.setState({ dataset: undefined, table: undefined, indexStopped: false });
  if (!keepSettings) replaceRecipe(withoutDatasetSettings(useRecipe.getState()));
  dataLane.cancelAll();
  pool.releaseAll();
}

/** Follows a change of config, split or read options. If the new table does not open, the recipe goes back. */
async function followRecipe({ source, read }: Recipe, before: Recipe): Promise<void> {
  const { dataset } = useDataset.getState();
  if (!dataset || (source === before.source && read === before.read)) return;
  // Another dataset's address: whoever changed it opens that one.
  const names = ({ dataset: id, revision, path, urls }: Recipe['source']) => JSON.stringify([id, revision, path, urls]);
  if (names(source) !== names(before.source)) return;
  let signal: AbortSignal | undefined;
  try {
    const plan = planTable(dataset, source, read);
    if (plan.key === wantedKey) return;
    wantedKey = plan.key;
    signal = nextOpening();
    if (plan.key !== useDataset.getState().table?.key) show(dataset, await startTable(dataset.name, plan, signal));
  } catch (error) {
    const { table } = useDataset.getState();
    if (signal?.aborted || !table) return;
    reportError(error, { subject: dataset.name });
    const choice = { config: table.configs.join(','), split: table.splits.join(',') };
    replaceRecipe({ ...useRecipe.getState(), source: { ...source, ...choice }, read: table.descriptor.readOptions });
  }
}

useRecipe.subscribe((recipe, before) => void followRecipe(recipe, before));

/** The user's choice of config or split. The open row belonged to the one before. */
export function chooseSplit(choice: SplitChoice): void {
  updateRecipe('view', { row: undefined });
  updateRecipe('source', choice);
}

/** The open table, once it can be scanned. Rejects as cancelled if another takes its place, or its indexing stops. */
export function whenIndexed(signal?: AbortSignal): Promise<OpenTable> {
  const key = useDataset.getState().table?.key;
  if (useDataset.getState().indexStopped) resumeIndexing();
  return new Promise((resolve, reject) => {
    const check = () => {
      const { table, indexStopped } = useDataset.getState();
      const gone = !table || table.key !== key || indexStopped || signal?.aborted;
      if (!gone && !table.complete) return;
      unsubscribe();
      signal?.removeEventListener('abort', check);
      if (gone) reject(new DOMException('The table will not be indexed.', 'AbortError'));
      else resolve(table);
    };
    const unsubscribe = useDataset.subscribe(check);
    signal?.addEventListener('abort', check);
    check();
  });
}

/** Any split of the open dataset, ready to scan. The grid stays on its own. */
export async function indexedSplit(choice: SplitChoice, signal?: AbortSignal): Promise<OpenTable> {
  const { dataset, table } = useDataset.getState();
  if (!dataset) throw new AppError({ reason: 'No dataset is open.' });
  const plan = planTable(dataset, choice, useRecipe.getState().read);
  if (plan.key === table?.key) return whenIndexed(signal);
  try {
    return await indexTable(await startTable(dataset.name, plan, signal), signal);
  } finally {
    if (plan.key !== wantedKey) closeTable(plan.key);
  }
}

/** Calls `listener` whenever other rows take the open table's place, or it closes. */
export function onTableChange(listener: () => void): void {
  useDataset.subscribe(({ table }, before) => table?.key !== before.table?.key && listener());
}
