import { chooseFiles } from '../lib/dataset/choose';
import type { DatasetLayout, SplitChoice } from '../lib/dataset/types';
import type { ReadOptions } from '../lib/recipe/read-options';
import type { Partition, TableFile } from '../lib/table/types';
import type { TableSummary } from '../workers/jobs/table';
import { Lane } from '../workers/lane';
import { jobsOf } from '../workers/protocol';
import type { TableRef } from '../workers/scan-task';
import { track } from './activity';
import { confirmDownload } from './consent';

/** The data worker. It holds the open tables, and answers for the rows on screen. */
export const dataLane = new Lane({ persistent: true });
export const tableJobs = jobsOf<typeof import('../workers/jobs/table')>('table');

export interface Dataset {
  /** New for each opening. */
  id: number;
  name: string;
  origin: 'local' | 'sample' | 'hub' | 'url';
  files: TableFile[];
  layout: DatasetLayout;
  /** Shown with the warnings, such as that a conversion is partial. */
  notes: string[];
}

/** The chosen configs and splits of a dataset, as one table. */
export interface OpenTable extends TableSummary, TableRef {
  configs: string[];
  splits: string[];
  /** Whether reading it downloads from another host. */
  remote: boolean;
  /** Empty until `complete`. */
  partitions: Partition[];
}

/** What a job needs to name a table, without the rest. */
export const tableRef = ({ key, descriptor }: TableRef): TableRef => ({ key, descriptor });

function isRemote({ source }: TableFile): boolean {
  return source.kind === 'url' && new URL(source.url, location.href).origin !== location.origin;
}

export function planTable(dataset: Dataset, choice: SplitChoice, chosenOptions: ReadOptions) {
  const { files, configs, splits, readOptions: declared } = chooseFiles(dataset.layout, choice);
  const readOptions = { ...declared, ...chosenOptions };
  const key = JSON.stringify([dataset.id, configs, splits, readOptions]);
  return { key, descriptor: { files, readOptions }, configs, splits, remote: files.some(isRemote) };
}

/** Resolves as soon as there are first rows. */
export function startTable(
  name: string,
  plan: ReturnType<typeof planTable>,
  outerSignal?: AbortSignal,
): Promise<OpenTable> {
  return track(
    `Opening ${name}`,
    async ({ signal, progress }) => {
      const summary = await dataLane.run(tableJobs.open, tableRef(plan), {
        signal,
        onUpdate: ({ loadedBytes, totalBytes }) =>
          progress({ byteCount: loadedBytes, share: totalBytes && loadedBytes / totalBytes, detail: 'downloading' }),
      });
      // Not complete until the partitions are here too.
      return { ...plan, ...summary, complete: false, partitions: [] };
    },
    outerSignal,
  );
}

export async function indexTable(
  table: OpenTable,
  outerSignal?: AbortSignal,
  onGrow?: (table: OpenTable) => void,
): Promise<OpenTable> {
  const label = 'Counting rows';
  if (table.remote) {
    const byteCount = await dataLane.run(tableJobs.indexCost, table.descriptor.files, { signal: outerSignal });
    await confirmDownload(label, byteCount, outerSignal);
  }
  return track(
    label,
    async ({ signal, progress }) => {
      const { summary, descriptor, partitions } = await dataLane.run(tableJobs.index, tableRef(table), {
        signal,
        onUpdate(grown) {
          progress({ share: grown.progress });
          onGrow?.({ ...table, ...grown, complete: false });
        },
      });
      return { ...table, ...summary, descriptor, partitions };
    },
    outerSignal,
  );
}
