import { AppError, errorDetails, isAbort } from '../lib/errors';
import { formatCount } from '../lib/format';
import { parseAddress } from '../lib/hub/parse-address';
import { CONVERSION_REF } from '../lib/hub/repo';
import type { Recipe } from '../lib/recipe/recipe';
import type { TableFile } from '../lib/table/types';
import { jobsOf } from '../workers/protocol';
import { latestSignal, track } from './activity';
import { reportError, useAlerts, type AlertAction } from './alerts';
import { scopesForRead, signInAction, useAuth } from './auth';
import { openDataset, useDataset, type OpenRequest } from './dataset';
import { rememberDataset } from './hub-recent';
import { updateRecipe, useRecipe } from './recipe';
import { dataLane } from './table';
import { chooseTokenizer } from './tokenizer';

type Source = Recipe['source'];

/** These say nothing about the files' kind, so the Hub's conversion is no way round them. */
const PASSING_FAULTS = ['network', 'rate-limited', 'server-error', 'load-failed', 'crashed', 'stopped'];

/** A pause in typing this long starts a search. */
const SEARCH_DELAY_MS = 250;

const hubJobs = jobsOf<typeof import('../workers/jobs/hub')>('hub');
const nextOpening = latestSignal();
/** The source of each remote dataset that was opened, by its list of files. */
const sources = new WeakMap<TableFile[], Source>();

export const cancelRemoteOpening = (): void => void nextOpening();
export const isRemoteSource = ({ dataset, urls }: Source): boolean => Boolean(dataset || urls?.length);

// Files dropped while a listing is on its way are the later wish.
let latestLocalId: number | undefined;
useDataset.subscribe(({ dataset }) => {
  if (!dataset || sources.has(dataset.files) || dataset.id === latestLocalId) return;
  latestLocalId = dataset.id;
  cancelRemoteOpening();
});

/** Where the open dataset came from. It is empty for local files. */
export function openedSource(): Source {
  const { dataset } = useDataset.getState();
  return (dataset && sources.get(dataset.files)) ?? {};
}

/** Spells out any Hub form that a link or the user gave as a dataset or as a lone URL. */
function spellOut(source: Source): Source & { row?: number } {
  const text =
    source.dataset ?? (source.urls?.length === 1 && source.urls[0]!.includes('://') ? source.urls[0] : undefined);
  if (text === undefined) return source;
  const address = parseAddress(text, 'dataset');
  const { config, split } = source;
  if (address.kind === 'url') return { urls: [address.url], config, split };
  if (address.repo.type === 'dataset') {
    const { repo, revision, path, row } = address;
    return {
      dataset: repo.id,
      revision: source.revision === '~parquet' ? CONVERSION_REF : (source.revision ?? revision),
      path: (source.path ?? path)?.replace(/^\/+|\/+$/g, '') || undefined,
      config: config ?? address.config,
      split: split ?? address.split,
      row,
    };
  }
  if (address.path) return { urls: [text], config, split };
  const reason = `This is a ${address.repo.type}, not a dataset.`;
  throw new AppError({
    subject: address.repo.id,
    reason,
    advice: 'A dataset’s address has /datasets/ in it.',
    code: address.repo.type,
  });
}

async function listFiles(source: Source, outerSignal: AbortSignal): Promise<OpenRequest & { source: Source }> {
  const { dataset: id, revision, path, urls = [] } = source;
  if (id !== undefined) {
    const name = path ? `${id}/${path}` : id;
    const { commit, ...found } = await track(
      `Listing ${name}`,
      ({ signal, progress }) =>
        dataLane.run(
          hubJobs.list,
          { id, revision, path },
          { signal, onUpdate: (count) => progress({ detail: `${formatCount(count)} files` }) },
        ),
      outerSignal,
    );
    return { ...found, name, origin: 'hub', source: { ...source, revision: commit } };
  }
  const found = await track(
    urls.length === 1 ? 'Opening the URL' : 'Opening the URLs',
    ({ signal, progress }) =>
      dataLane.run(hubJobs.urls, urls, {
        signal,
        onUpdate: ({ loadedBytes, totalBytes }) =>
          progress({
            byteCount: loadedBytes,
            share: totalBytes && loadedBytes / totalBytes,
            detail: 'downloading: the server has no ranges',
          }),
      }),
    outerSignal,
  );
  const name = found.files[0]!.path + (urls.length > 1 ? ` and ${urls.length - 1} more` : '');
  return { ...found, name, origin: 'url', source };
}

interface OpenOptions {
  keepSettings: boolean;
  /** Tries the whole action again, with this source. */
  retry: (source: Source) => void;
}

/** Opens a Hub dataset or URLs, and pins the recipe's source. A failure becomes an alert that offers the next step. */
export async function openRemote(
  given: Source,
  { keepSettings, retry }: OpenOptions,
): Promise<'opened' | 'failed' | 'replaced'> {
  const signal = nextOpening();
  const earlierAlerts = useAlerts.getState().alerts;
  let listed: Source | undefined;
  try {
    const { row, ...source } = spellOut(given);
    const request = await listFiles(source, signal);
    listed = source;
    sources.set(request.files, request.source);
    await openDataset({ ...request, keepSettings, earlierAlerts, signal });
    if (row !== undefined) updateRecipe('view', { row });
    if (source.dataset) rememberDataset(source.dataset);
    return 'opened';
  } catch (error) {
    if (signal.aborted) return 'replaced';
    if (!isAbort(error)) await explain(error, given, listed, retry);
    return 'failed';
  }
}

async function explain(
  error: unknown,
  given: Source,
  listed: Source | undefined,
  retry: OpenOptions['retry'],
): Promise<void> {
  const details = errorDetails(error, { subject: listed?.dataset });
  const scopes = scopesForRead(details.code);
  let action: AlertAction | undefined;
  if (scopes) {
    const label = useAuth.getState().session && details.code !== 'sign-in-expired' ? 'Allow access' : 'Sign in to open';
    action = signInAction(label, { scopes, resume: () => retry(given) });
  } else if (details.code === 'model') {
    action = { label: 'Load its tokenizer', run: () => chooseTokenizer(details.subject!) };
  } else if (details.code === 'revision-not-found' && given.revision) {
    action = { label: 'Open the latest', run: () => retry({ ...given, revision: undefined }) };
  } else if (PASSING_FAULTS.includes(details.code ?? '')) {
    action = { label: 'Retry', run: () => retry(given) };
  } else if (listed?.dataset && listed.revision !== CONVERSION_REF) {
    const conversion = await dataLane.run(hubJobs.conversion, listed.dataset).catch(() => undefined);
    if (conversion) {
      details.advice = `The Hub has converted ${conversion.partial ? 'the first 5 GB of each split' : 'it'} to Parquet.`;
      const label = `Open the ${conversion.partial ? 'partial ' : ''}Parquet conversion`;
      action = { label, run: () => retry({ ...listed, revision: CONVERSION_REF, path: undefined }) };
    }
  }
  reportError(new AppError(details), {}, action);
}

function openChosen(source: Source): void {
  // Settings that wait for data are kept. Those of another dataset, open or failed, are not.
  const keepSettings = !useDataset.getState().dataset && !isRemoteSource(useRecipe.getState().source);
  void openRemote(source, { keepSettings, retry: openChosen });
}

/** Opens what the user typed: an id, a Hub address, or URLs with spaces between them. */
export function openAddress(text: string): void {
  const words = text.trim().split(/\s+(?=https?:\/\/)/);
  openChosen(words.length > 1 ? { urls: words } : { dataset: words[0] });
}

export async function searchDatasets(query: string, signal: AbortSignal) {
  await new Promise((resolve) => setTimeout(resolve, SEARCH_DELAY_MS));
  return dataLane.run(hubJobs.search, query, { signal });
}
