import { AppError } from '../../lib/errors';
import { formatCount } from '../../lib/format';
import { parseAddress } from '../../lib/hub/parse-address';
import { CONVERSION_REF } from '../../lib/hub/repo';
import type { Recipe } from '../../lib/recipe/recipe';
import { jobsOf } from '../../workers/protocol';
import { settle } from '../core/pacing';
import type { Task } from '../core/task';
import { jobTask } from '../core/workers';
import { nameOfFiles, type DatasetFiles } from './dataset';

type Source = Recipe['source'];

/** A pause in typing this long starts a search. */
const SEARCH_DELAY_MS = 250;

const hubJobs = jobsOf<typeof import('../../workers/jobs/hub')>('hub');
const urlJobs = jobsOf<typeof import('../../workers/jobs/urls')>('urls');

export const isRemoteSource = ({ dataset, urls }: Source): boolean => Boolean(dataset || urls?.length);

/** Equal for two sources that name the same files, whatever their config and split. Empty for local files. */
export const sourceAddress = (source: Source): string =>
  isRemoteSource(source) ? JSON.stringify([source.dataset, source.revision, source.path, source.urls]) : '';

/** Spells out any Hub form that a link or the user gave as a dataset or as a lone URL. */
export function spellOut(source: Source): Source & { row?: number } {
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

/** The files of a Hub dataset or of URLs, with the revision pinned. The source is spelled out. */
export const remoteFiles = (source: Source): Task<DatasetFiles> => ({
  async run({ track }) {
    const { dataset: id, revision, path, urls = [] } = source;
    if (id !== undefined) {
      const name = path ? `${id}/${path}` : id;
      const { commit, ...found } = await track(`Listing ${name}`, ({ workers, signal, progress }) =>
        workers.data.run(
          hubJobs.list,
          { id, revision, path },
          { signal, onUpdate: (count) => progress({ detail: `${formatCount(count)} files` }) },
        ),
      );
      return { ...found, name, origin: 'hub', source: { ...source, revision: commit } };
    }
    const found = await track(
      urls.length === 1 ? 'Opening the URL' : 'Opening the URLs',
      ({ workers, signal, progress }) =>
        workers.data.run(urlJobs.open, urls, {
          signal,
          onUpdate: ({ loadedBytes, totalBytes }) =>
            progress({
              byteCount: loadedBytes,
              share: totalBytes && loadedBytes / totalBytes,
              detail: 'downloading: the server has no ranges',
            }),
        }),
    );
    return { ...found, name: nameOfFiles(found.files), origin: 'url', source };
  },
});

/** Whether the Hub has converted this dataset to Parquet. */
export const hubConversion = (id: string) => jobTask('data', hubJobs.conversion, id);

export const hubDatasets = (query: string) => hubSearch('dataset', query);
export const hubModels = (query: string) => hubSearch('model', query);

function hubSearch(type: 'dataset' | 'model', query: string) {
  const task = jobTask('data', hubJobs.search, { type, query });
  return {
    ...task,
    run: (context) => settle(SEARCH_DELAY_MS, context.signal).then(() => task.run(context)),
  } satisfies typeof task;
}
