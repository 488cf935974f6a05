import { create } from 'zustand';
import type { CellPreview } from '../lib/cells/preview';
import type { RowField } from '../lib/cells/rows';
import { describeError, errorDetails, isAbort } from '../lib/errors';
import type { Query } from '../lib/recipe/query';
import type { DetailSection } from '../lib/table/types';
import type { RowsInput } from '../workers/jobs/rows';
import { Lane } from '../workers/lane';
import { pool } from '../workers/pool';
import { jobsOf, type Job } from '../workers/protocol';
import type { TableRef } from '../workers/scan-task';
import { onTableChange, useDataset } from './dataset';
import { copyText } from './download';
import { useRecipe } from './recipe';
import { dataLane, tableJobs, tableRef } from './table';

const jobs = jobsOf<typeof import('../workers/jobs/rows')>('rows');

const MAX_CACHED_ROWS = 3000;
/** How long a regular expression may take over the rows on screen. */
const MATCHING_MS = 4000;

/** Rows that the user's regular expression runs on are read here, where it can be killed. */
const regexLane = new Lane({ persistent: true });

/** The ids of the rows that the grid shows, so that their derived values can be computed first. */
export const useVisibleRows = create<{ rowIds: readonly number[] }>(() => ({ rowIds: [] }));

interface CellsState {
  /** By row id, then by column. A row's map is replaced whenever it gains cells. */
  rows: Map<number, ReadonlyMap<string, CellPreview>>;
  error?: string;
}

export const useCells = create<CellsState>(() => ({ rows: new Map() }));

let wanted: { rowIds: readonly number[]; columns: readonly string[] } = { rowIds: [], columns: [] };
let loading: { rowIds: Set<number>; controller: AbortController } | undefined;
/** A search that was stopped for taking too long. Its rows are shown without marks. */
let stoppedSearch: string | undefined;

const searchKey = ({ search, regex, matchCase, searchColumns }: Query): string =>
  search ? JSON.stringify([search, regex, matchCase, searchColumns]) : '';

/** Runs a job on rows of the open table, with the search to mark in them. */
async function runWithSearch<Output>(
  job: Job<RowsInput, Output, 'matching'>,
  rows: Pick<RowsInput, 'rowIds' | 'columns'>,
  signal: AbortSignal,
): Promise<Output> {
  const { table } = useDataset.getState();
  if (!table) throw new DOMException('The table was closed.', 'AbortError');
  const { query } = useRecipe.getState();
  const input = { ...rows, table: tableRef(table) };
  if (!query.search || !query.regex) return dataLane.run(job, { ...input, query }, { signal });
  if (!table.complete || stoppedSearch === searchKey(query)) return dataLane.run(job, input, { signal });

  let timer: ReturnType<typeof setTimeout> | undefined;
  const stop = () => {
    stoppedSearch = searchKey(query);
    regexLane.terminate();
  };
  try {
    // Not cancelled by the signal: the timer must outlive a caller that gives up on an expression that spins.
    return await regexLane.run(job, { ...input, query }, { onUpdate: () => (timer = setTimeout(stop, MATCHING_MS)) });
  } catch (error) {
    if (errorDetails(error).code !== 'stopped') throw error;
    return await runWithSearch(job, rows, signal);
  } finally {
    clearTimeout(timer);
  }
}

async function loadMissing(): Promise<void> {
  // A read that is partly of use goes on; one that the user has scrolled past does not.
  if (loading && wanted.rowIds.some((rowId) => loading?.rowIds.has(rowId))) return;
  loading?.controller.abort();
  loading = undefined;
  const cached = useCells.getState().rows;
  const lacks = (rowId: number, column: string) => !cached.get(rowId)?.has(column);
  const rowIds = wanted.rowIds.filter((rowId) => wanted.columns.some((column) => lacks(rowId, column)));
  const columns = wanted.columns.filter((column) => rowIds.some((rowId) => lacks(rowId, column)));
  if (rowIds.length === 0) return;

  const controller = new AbortController();
  loading = { rowIds: new Set(rowIds), controller };
  try {
    const previews = await runWithSearch(jobs.previews, { rowIds, columns }, controller.signal);
    if (controller.signal.aborted) return;
    const rows = new Map(Array.from(useCells.getState().rows).slice(-MAX_CACHED_ROWS));
    for (const [index, rowId] of rowIds.entries()) {
      const cells = new Map(rows.get(rowId));
      for (const column of columns) cells.set(column, previews.get(column)?.[index] ?? { kind: 'null', text: 'null' });
      rows.set(rowId, cells);
    }
    useCells.setState({ rows, error: undefined });
  } catch (error) {
    if (controller.signal.aborted) return;
    loading = undefined;
    if (!isAbort(error)) useCells.setState({ error: describeError(errorDetails(error)) });
    return;
  }
  loading = undefined;
  return loadMissing();
}

/** Says which stored cells the grid is about to draw. Without arguments, tries the last ones again. */
export function wantCells(cells = wanted): void {
  wanted = cells;
  void loadMissing();
}

/** Scans slow down while the grid scrolls, so that it stays smooth. */
export const noteScrolling = (): void => pool.yieldToUser();

function forgetCells(): void {
  loading?.controller.abort();
  loading = undefined;
  useCells.setState({ rows: new Map(), error: undefined });
}

onTableChange(() => {
  wanted = { rowIds: [], columns: [] };
  regexLane.cancelAll();
  useVisibleRows.setState({ rowIds: [] });
  forgetCells();
});
// Indexing can widen a column's type, and with it the way its values are shown.
useDataset.subscribe(({ table }, before) => {
  if (table?.columns === before.table?.columns) return;
  forgetCells();
  wantCells();
});
useRecipe.subscribe(({ query }, before) => {
  if (searchKey(query) === searchKey(before.query)) return;
  forgetCells();
  wantCells();
});

export function readRow(rowId: number, signal: AbortSignal): Promise<RowField[]> {
  return runWithSearch(jobs.fields, { rowIds: [rowId] }, signal);
}

/** A whole cell as text or, without a column, the whole row as JSON. */
export async function readRowText(rowId: number, column?: string): Promise<Blob> {
  const table = tableRef(useDataset.getState().table!);
  return dataLane.run(jobs.text, { table, rowIds: [rowId], columns: column === undefined ? undefined : [column] });
}

export function copyRow(rowId: number, column?: string): void {
  void copyText(
    readRowText(rowId, column).then((blob) => blob.text()),
    column === undefined ? 'the row' : 'the cell',
  );
}

export function readDetails(table: TableRef, signal: AbortSignal): Promise<DetailSection[]> {
  return dataLane.run(tableJobs.details, table, { signal });
}

/** The text of these columns of a row, one piece to a line. */
export function readRowTexts(rowId: number, columns: readonly string[]): Promise<string> {
  return dataLane.run(jobs.texts, { table: tableRef(useDataset.getState().table!), rowIds: [rowId], columns });
}
