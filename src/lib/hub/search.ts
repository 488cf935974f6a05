import { listDatasets } from '@huggingface/hub';
import { clientOptions } from './client';

const MAX_RESULTS = 8;

export interface FoundDataset {
  id: string;
  downloads: number;
  access: 'public' | 'private' | 'gated';
}

/** The most downloaded datasets whose names hold this text. The next keystroke is the retry. */
export async function searchDatasets(query: string, signal: AbortSignal): Promise<FoundDataset[]> {
  const found: FoundDataset[] = [];
  const client = clientOptions({ subject: 'Search', signal, retry: 'never' });
  for await (const entry of listDatasets({ ...client, search: { query }, sort: 'downloads', limit: MAX_RESULTS })) {
    const access = entry.private ? 'private' : entry.gated ? 'gated' : 'public';
    found.push({ id: entry.name, downloads: entry.downloads, access });
  }
  return found;
}
