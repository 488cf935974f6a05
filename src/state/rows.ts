import { create } from 'zustand';
import type { DetailSection } from '../lib/table/types';
import type { TableRef } from '../workers/scan-task';
import { dataLane, tableJobs } from './table';

/** The ids of the rows that the grid shows, so that their derived values can be computed first. */
export const useVisibleRows = create<{ rowIds: readonly number[] }>(() => ({ rowIds: [] }));

export function readDetails(table: TableRef, signal: AbortSignal): Promise<DetailSection[]> {
  return dataLane.run(tableJobs.details, table, { signal });
}
