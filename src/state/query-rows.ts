import { AppError } from '../lib/errors';
import { planQuery } from '../lib/query/plan';
import { useDataset } from './dataset';
import { useDerived } from './derived';
import { findRows } from './query-steps';
import { useRecipe } from './recipe';
import { useSelection } from './selection';
import type { OpenTable } from './table';

/** The rows of any complete table that pass the recipe's search, filters and sample: ascending ids, or null for all. */
export async function filteredRowIds(table: OpenTable, signal: AbortSignal): Promise<Uint32Array | null> {
  const isOpen = table.key === useDataset.getState().table?.key;
  const selection = useSelection.getState();
  if (isOpen && selection.complete) return selection.ascending;
  const derived = isOpen ? useDerived.getState().columns : [];
  const plan = planQuery({ ...useRecipe.getState().query, sort: undefined }, table.columns, derived);
  const [awaited] = plan.awaited;
  const lacking = isOpen ? 'is not there, or not finished' : `the split ${table.splits.join(', ')} does not have`;
  const reason =
    plan.searchProblem ??
    plan.problems[0] ??
    (awaited === undefined ? undefined : `The filter names the column ${awaited}, which ${lacking}.`);
  if (reason) throw new AppError({ reason, advice: 'Change the filter in Rows.' });
  return (await findRows({ table, derived, signal }, plan)).ascending;
}
