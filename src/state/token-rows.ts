import type { Filter } from '../lib/recipe/query';
import { pickTextColumns } from '../lib/text/text-columns';
import { jobsOf } from '../workers/protocol';
import { latestSignal } from './activity';
import { reportError } from './alerts';
import { useDataset, whenIndexed } from './dataset';
import { putDerived, removeDerived, type LiveColumn } from './derived';
import { updateRecipe, useRecipe } from './recipe';
import { scanTable } from './scan';
import { useTokenizer } from './tokenizer';

const jobs = jobsOf<typeof import('../workers/jobs/compare')>('compare');

/** A filter on a column of this name makes the column, so that a link to a token's rows works too. */
const TOKEN_COLUMN = /^count of token (\d+)$/;
const isTokenFilter = ({ column }: Filter): boolean => TOKEN_COLUMN.test(column);
const otherFilters = (): Filter[] => useRecipe.getState().query.filters.filter((filter) => !isTokenFilter(filter));

/** Filters the grid to the rows whose text has this token. */
export function showRowsWithToken(id: number, label: string): void {
  const filter: Filter = { kind: 'range', column: `count of token ${id}`, min: 1, label: `Has token ${id} “${label}”` };
  updateRecipe('query', { filters: [...otherFilters(), filter] });
  updateRecipe('view', { name: 'rows', row: undefined });
}

const nextCount = latestSignal();
let counted: { key: string; name: string } | undefined;

async function follow(): Promise<void> {
  const [{ table }, { current }, { query, text }] = [
    useDataset.getState(),
    useTokenizer.getState(),
    useRecipe.getState(),
  ];
  const name = query.filters.find(isTokenFilter)?.column;
  const columns = table && name ? pickTextColumns(table.columns, text.columns) : [];
  const key = table && current && name ? JSON.stringify([table.key, current.source.key, name, columns]) : undefined;
  if (key === counted?.key) return;
  const signal = nextCount();
  if (counted) removeDerived(counted.name);
  counted = key && name ? { key, name } : undefined;
  if (!counted || !current) return;

  const column: LiveColumn = {
    ...counted,
    type: { kind: 'integer' },
    typeName: 'uint32',
    values: new Uint32Array(),
    complete: false,
  };
  putDerived(column);
  try {
    const indexed = await whenIndexed(signal);
    const values = new Uint32Array(indexed.rowCount);
    await scanTable({
      table: indexed,
      label: 'Finding the token',
      job: jobs.occurrences,
      input: { source: current.source, columns, id: Number(TOKEN_COLUMN.exec(column.name)![1]) },
      columns,
      signal,
      onResult: (counts, { rowStart }) => values.set(counts, rowStart),
    });
    putDerived({ ...column, values, complete: true });
  } catch (error) {
    if (signal.aborted) return;
    reportError(error);
    updateRecipe('query', { filters: otherFilters() });
  }
}

let following = false;

export function followTokenFilters(): void {
  if (following) return;
  following = true;
  useTokenizer.subscribe(({ current }, before) => {
    // The id means another token now.
    const isStale = before.current && current?.source.key !== before.current.source.key;
    if (isStale && counted) updateRecipe('query', { filters: otherFilters() });
  });
  for (const store of [useDataset, useTokenizer, useRecipe]) store.subscribe(() => void follow());
  void follow();
}
