import { findConversion, listDataset, type DatasetRequest } from '../../lib/hub/dataset-files';
import { searchHub } from '../../lib/hub/search';
import type { JobContext } from '../protocol';

export const list = (request: DatasetRequest, { signal, update }: JobContext<number>) =>
  listDataset(request, { signal, onProgress: update });

export const conversion = (id: string, { signal }: JobContext) => findConversion(id, signal);

export const search = ({ type, query }: { type: 'dataset' | 'model'; query: string }, { signal }: JobContext) =>
  searchHub(type, query, signal);
