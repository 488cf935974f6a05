import { getHubAccess } from '../bytes/access';

export interface Repo {
  type: 'model' | 'dataset' | 'space';
  /** `owner/name`. The Hub's oldest repositories also answer to a bare name. */
  id: string;
}

/** The branch on which the Hub keeps its Parquet conversion of a dataset. */
export const CONVERSION_REF = 'refs/convert/parquet';

/** One half of an id, by the Hub's rules. */
export function isRepoName(name: string): boolean {
  return /^\w([\w.-]{0,94}\w)?$/.test(name) && !/--|\.\.|\.git$/.test(name);
}

export function isRepoId(id: string): boolean {
  const parts = id.split('/');
  return parts.length <= 2 && parts.every(isRepoName);
}

export function repoPageUrl({ type, id }: Repo): string {
  return `${getHubAccess().hubUrl}/${type === 'model' ? '' : `${type}s/`}${id}`;
}

export function repoFileUrl(repo: Repo, revision: string, path: string): string {
  const encodedPath = path.split('/').map(encodeURIComponent).join('/');
  return `${repoPageUrl(repo)}/resolve/${encodeURIComponent(revision)}/${encodedPath}`;
}
