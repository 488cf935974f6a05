import type { Partition } from '../lib/table/types';
import type { LiveColumn } from './derived';
import { scanTable, type ScanRequest } from './scan';
import type { OpenTable } from './table';

/** Derived columns are in memory, so they are cut up by rows alone. */
const DERIVED_PARTITION_ROWS = 2 ** 18;

/** What one run works on. The table is complete. */
export interface Sources {
  table: OpenTable;
  derived: readonly LiveColumn[];
  signal: AbortSignal;
}

function rowPartitions(rowCount: number): Partition[] {
  return Array.from({ length: Math.ceil(rowCount / DERIVED_PARTITION_ROWS) }, (_, index) => {
    const rowStart = index * DERIVED_PARTITION_ROWS;
    return { rowStart, rowEnd: Math.min(rowCount, rowStart + DERIVED_PARTITION_ROWS), byteCount: 0 };
  });
}

/** The partitions in which `scanColumns` reads these columns. */
export function partitionsFor({ table }: Sources, names: readonly string[]): Partition[] {
  return table.columns.some(({ name }) => names.includes(name)) ? table.partitions : rowPartitions(table.rowCount);
}

/** Scans stored or derived columns, for a job that reads them with `readColumns`. */
export function scanColumns<Input, Output, Update>(
  sources: Sources,
  names: readonly string[],
  request: Omit<ScanRequest<Input, Output, Update>, 'table' | 'columns' | 'derived' | 'signal'>,
): Promise<void> {
  const { table, signal } = sources;
  const derived = sources.derived.filter(({ name }) => names.includes(name));
  const columns = names.filter((name) => !derived.some((column) => column.name === name));
  return scanTable({
    partitions: partitionsFor(sources, names),
    quiet: columns.length === 0,
    ...request,
    table,
    columns,
    derived,
    signal,
  });
}

/** Names the values of these columns: it changes whenever they do. */
export function valuesKey({ table, derived }: Pick<Sources, 'table' | 'derived'>, names: readonly string[]): unknown {
  return [
    table.key,
    derived.filter(({ name }) => names.includes(name)).map(({ name, key, complete }) => [name, key, complete]),
  ];
}
