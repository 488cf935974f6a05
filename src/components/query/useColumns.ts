import type { Column } from '../../lib/table/value';
import { useDataset } from '../../state/dataset';
import { useDerived } from '../../state/derived';

/** The stored columns, and the derived ones that the grid shows. */
export function useColumns(): Column[] {
  const stored = useDataset((state) => state.table?.columns);
  const derived = useDerived((state) => state.columns);
  return [...(stored ?? []), ...derived.filter(({ hidden }) => !hidden)];
}
