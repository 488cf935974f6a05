import { listDatasets, listModels } from '@huggingface/hub';
import { clientOptions } from './client';

const MAX_RESULTS = 8;

export interface FoundRepo {
  id: string;
  downloads: number;
  access: 'public' | 'private' | 'gated';
}

/** The most downloaded repositories whose names hold this text. The next keystroke is the retry. */
export async function searchHub(type: 'dataset' | 'model', query: string, signal: AbortSignal): Promise<FoundRepo[]> {
  const found: FoundRepo[] = [];
  const client = clientOptions({ subject: 'Search', signal, retry: 'never' });
  const options = { ...client, search: { query }, sort: 'downloads', limit: MAX_RESULTS } as const;
  for await (const entry of type === 'dataset' ? listDatasets(options) : listModels(options)) {
    const access = entry.private ? 'private' : entry.gated ? 'gated' : 'public';
    found.push({ id: entry.name, downloads: entry.downloads, access });
  }
  return found;
}
