import { errorDetails } from '../errors';
import type { TableFile } from '../table/types';
import { readConversion } from './conversion';
import { listRepoFiles } from './list-files';
import { CONVERSION_REF, type Repo } from './repo';
import { fetchRepoInfo } from './repo-info';

export interface HubDataset {
  commit: string;
  files: TableFile[];
  /** What the user should know about these files. */
  notes: string[];
}

interface DatasetRequest {
  id: string;
  revision?: string;
  /** A folder, which then is the dataset's root, or one file. */
  path?: string;
  signal?: AbortSignal;
  onProgress?: (fileCount: number) => void;
}

/** Lists a dataset at the commit that its revision names now, so that no shard can change under the reader. */
export async function listDataset({ id, revision, path, signal, onProgress }: DatasetRequest): Promise<HubDataset> {
  const info = await fetchRepoInfo({ type: 'dataset', id }, revision, { signal });
  const repo: Repo = { type: 'dataset', id: info.id };
  const namesFile = info.siblings.some(({ rfilename }) => rfilename === path);
  const folder = namesFile ? path?.replace(/\/?[^/]*$/, '') : path;
  const listed = await listRepoFiles(repo, info.sha, { folder: folder || undefined, signal, onProgress });
  const files = listed
    .filter((file) => !namesFile || file.path === path)
    .map((file) => ({ path: file.path.slice(folder ? folder.length + 1 : 0), source: file.source }));

  const conversion = path ? undefined : readConversion(files);
  const partial = conversion?.partialSplits ?? [];
  const notes =
    partial.length > 0 ? [`The Hub’s conversion is partial: it has only the first 5 GB of ${partial.join(', ')}.`] : [];
  return { commit: info.sha, files: conversion?.files ?? files, notes };
}

/** Whether the Hub has converted this dataset to Parquet, and whether all of it. */
export async function findConversion(id: string, signal?: AbortSignal): Promise<{ partial: boolean } | undefined> {
  try {
    const { siblings } = await fetchRepoInfo({ type: 'dataset', id }, CONVERSION_REF, { signal });
    const paths = siblings.map(({ rfilename }) => rfilename).filter((path) => path.endsWith('.parquet'));
    return paths.length > 0 ? { partial: paths.some((path) => path.includes('/partial-')) } : undefined;
  } catch (error) {
    if (errorDetails(error).code === 'revision-not-found') return undefined;
    throw error;
  }
}
