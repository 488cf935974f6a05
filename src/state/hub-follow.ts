import type { Recipe } from '../lib/recipe/recipe';
import { closeDataset, openDataset, useDataset } from './dataset';
import { cancelRemoteOpening, isRemoteSource, openedSource, openRemote } from './hub-open';
import { replaceRecipe, useRecipe } from './recipe';
import { reportError } from './alerts';
import type { Dataset } from './table';

/** Back reaches this many earlier sets of local files. */
const MAX_LOCAL_DATASETS = 8;

const identity = (source: Recipe['source']): string =>
  isRemoteSource(source) ? JSON.stringify([source.dataset, source.revision, source.path, source.urls]) : '';

/** The source that was last acted on, whether it opened or not. */
let followed = '';
/** The last recipe that described the open dataset. It comes back if another fails to open. */
let settled: Recipe | undefined;
let catchingUpCount = 0;
const localDatasets = new Map<string, Dataset>();

/** While true, the recipe changes to complete a link or a step in the history, not because the user went anywhere. */
export const isCatchingUp = (): boolean => catchingUpCount > 0;

async function catchUp(work: () => Promise<unknown>): Promise<void> {
  catchingUpCount++;
  await work().catch(reportError);
  // After the listeners of the last change, which run as microtasks.
  setTimeout(() => catchingUpCount--);
}

/** Opens or closes a remote dataset, so that what is open is what the recipe's source names. */
export function followSource(): void {
  const recipe = useRecipe.getState();
  const [wanted, before] = [identity(recipe.source), followed];
  followed = wanted;
  if (wanted === identity(openedSource())) {
    settled = recipe;
    return;
  }
  if (wanted === before) return;
  if (wanted === '') {
    cancelRemoteOpening();
    return closeDataset({ keepSettings: true });
  }
  const retry = (source: Recipe['source']) => {
    followed = '';
    replaceRecipe({ ...(identity(useRecipe.getState().source) === wanted ? useRecipe.getState() : recipe), source });
    followSource();
  };
  void catchUp(async () => {
    const outcome = await openRemote(recipe.source, { keepSettings: true, retry });
    if (outcome === 'failed' && settled && useDataset.getState().dataset) replaceRecipe(settled);
  });
}

/** Names the open local files, if there are any, so that a step in the history can bring them back. */
export function localDatasetKey(): string | undefined {
  const { dataset } = useDataset.getState();
  if (!dataset || isRemoteSource(openedSource())) return undefined;
  const known = [...localDatasets].find(([, { files }]) => files === dataset.files);
  if (known) return known[0];
  const key = `${performance.timeOrigin}/${dataset.id}`;
  localDatasets.set(key, dataset);
  if (localDatasets.size > MAX_LOCAL_DATASETS) localDatasets.delete(localDatasets.keys().next().value!);
  return key;
}

/** Goes to a step in the history. `localKey` is null for one that had no local files, and undefined if that is unknown. */
export function returnTo(recipe: Recipe, localKey: string | null | undefined): void {
  const local = localDatasets.get(localKey ?? '');
  const staysOpen = isRemoteSource(recipe.source) || localKey === localDatasetKey() || (localKey !== null && !local);
  cancelRemoteOpening();
  followed = identity(openedSource());
  if (!staysOpen) closeDataset({ keepSettings: true });
  replaceRecipe(recipe);
  followSource();
  if (!staysOpen && local) void catchUp(() => openDataset({ ...local, keepSettings: true }));
}
