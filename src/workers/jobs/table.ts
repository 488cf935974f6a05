import { openSource } from '../../lib/formats/open-source';
import { storedBytes } from '../../lib/bytes/sizes';
import { readToIndex } from '../../lib/dataset/costs';
import { openTable } from '../../lib/dataset/open-table';
import { resolveDataset } from '../../lib/dataset/resolve';
import type { Arrangement } from '../../lib/dataset/splits';
import type { DatasetLayout } from '../../lib/dataset/types';
import { describeColumns } from '../../lib/table/columns';
import type { DetailSection, Partition, Table, TableDescriptor, TableFile, TableStatus } from '../../lib/table/types';
import type { Column } from '../../lib/value';
import type { JobContext } from '../protocol';
import { forgetTable, tableOf, type TableRef } from '../scan-task';

/** A `TableStatus` without Arrow. */
export interface TableSummary extends Omit<TableStatus, 'schema'> {
  columns: Column[];
  /** `eval` for the samples of Inspect logs. */
  kind?: string;
}

export interface IndexResult {
  summary: TableSummary;
  descriptor: TableDescriptor;
  partitions: Partition[];
}

const PROGRESS_INTERVAL_MS = 120;

function summarize(table: Table): TableSummary {
  const { schema, ...status } = table.status();
  return { ...status, columns: describeColumns(schema), kind: schema.metadata.get('batchglass:kind') };
}

/** Without `mayRead`, it stops before reading archives from end to end, and names them. */
export async function resolve(
  { files, arrangement, mayRead }: { files: TableFile[]; arrangement: Arrangement; mayRead: boolean },
  { signal }: JobContext,
): Promise<DatasetLayout | { toRead: TableFile[] }> {
  let toRead: TableFile[] | undefined;
  function beforeReading(archives: TableFile[]): void {
    if (mayRead) return;
    toRead = archives;
    throw new DOMException('The archives wait for the user’s word.', 'AbortError');
  }
  try {
    return await resolveDataset(files, { signal, arrangement, beforeReading });
  } catch (error) {
    if (toRead) return { toRead };
    throw error;
  }
}

export async function open(
  ref: TableRef,
  { signal, update }: JobContext<{ loadedBytes: number; totalBytes?: number }>,
): Promise<TableSummary> {
  const onDownload = (loadedBytes: number, totalBytes?: number) => update({ loadedBytes, totalBytes });
  return summarize(await tableOf(ref, () => openTable(ref.descriptor, { signal, onDownload })));
}

/** About how many bytes indexing these files reads. A size that is not known is taken to be the first file's. */
export async function indexCost(files: TableFile[], { signal }: JobContext): Promise<number> {
  const sources = readToIndex(files).map(({ source }) => source);
  const sizes = sources.map(storedBytes);
  const unknown = sources[sizes.indexOf(undefined)];
  const estimate = unknown ? (await openSource(unknown, { signal })).size : 0;
  return sizes.reduce<number>((sum, size) => sum + (size ?? estimate), 0);
}

export async function index(ref: TableRef, { signal, update }: JobContext<TableSummary>): Promise<IndexResult> {
  const table = await tableOf(ref);
  let lastMs = 0;
  await table.index({
    signal,
    onProgress() {
      if (performance.now() - lastMs < PROGRESS_INTERVAL_MS) return;
      lastMs = performance.now();
      update(summarize(table));
    },
  });
  return { summary: summarize(table), descriptor: table.describe(), partitions: table.partitions() };
}

/** An index that is under way, if it has more settled partitions than these. */
export async function settled(input: { table: TableRef; takenCount: number }): Promise<IndexResult | undefined> {
  const table = await tableOf(input.table);
  const partitions = table.settledPartitions?.() ?? [];
  if (partitions.length <= input.takenCount) return undefined;
  return { summary: summarize(table), descriptor: table.describe(), partitions };
}

export async function details(ref: TableRef, { signal }: JobContext): Promise<DetailSection[]> {
  return (await tableOf(ref)).details(signal);
}

export function close(key: string): void {
  forgetTable(key);
}
