import { useMemo } from 'react';
import { pickTextColumns } from '../../lib/text/text-columns';
import { useDataset } from '../../state/dataset';
import { useRecipe } from '../../state/recipe';

/** The open table's text columns: the chosen ones, or else the likeliest. Empty without a table or without text. */
export function useTextColumns(): readonly string[] {
  const columns = useDataset(({ table }) => table?.columns);
  const chosen = useRecipe(({ text }) => text.columns);
  // By way of a string, so that equal names keep their identity while the schema grows.
  const names = useMemo(() => JSON.stringify(columns ? pickTextColumns(columns, chosen) : []), [columns, chosen]);
  return useMemo(() => JSON.parse(names) as string[], [names]);
}
