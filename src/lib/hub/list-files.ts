import { listFiles } from '@huggingface/hub';
import type { TableFile } from '../table/types';
import { clientOptions } from './client';
import { repoFileUrl, type Repo } from './repo';

export interface RepoFile extends TableFile {
  byteCount: number;
  /** What the Hub knows its content by. */
  hash: { kind: 'git' | 'sha256'; value: string };
}

interface ListOptions {
  /** Only the files below this folder. Their paths still start at the repository's root. */
  folder?: string;
  signal?: AbortSignal;
  onProgress?: (fileCount: number) => void;
}

/** Every file of a commit, through all the pages of its listing. Their addresses name that commit. */
export async function listRepoFiles(repo: Repo, commit: string, { folder, signal, onProgress }: ListOptions = {}) {
  const files: RepoFile[] = [];
  const entries = listFiles({
    ...clientOptions({ subject: folder ? `${repo.id}/${folder}` : repo.id, signal }),
    repo: { type: repo.type, name: repo.id },
    revision: commit,
    path: folder,
    recursive: true,
  });
  for await (const { type, path, size, oid, lfs } of entries) {
    if (type !== 'file') continue;
    const byteCount = lfs?.size ?? size;
    files.push({
      path,
      byteCount,
      hash: lfs ? { kind: 'sha256', value: lfs.oid } : { kind: 'git', value: oid ?? '' },
      source: { kind: 'url', name: path, url: repoFileUrl(repo, commit, path), size: byteCount },
    });
    if (files.length % 1000 === 0) onProgress?.(files.length);
  }
  return files;
}
