import { useEffect, useMemo } from 'react';
import { formatCount, plural } from '../../lib/format';
import { chartOf, chosenParts, isChartFilter } from '../../lib/query/summary/chart';
import type { Filter } from '../../lib/recipe/query';
import type { Column } from '../../lib/table/value';
import { useDataset } from '../../state/dataset';
import { addFilter, removeFilter, sameCondition } from '../../state/query';
import { useRecipe } from '../../state/recipe';
import { useSummaries, watchSummary } from '../../state/summaries';

/** A column's summary as a chart, with the filter that was made from it. */
export function useSummary(column: Column, maxBars: number) {
  const { name } = column;
  const { summary, awaitsBytes, error } = useSummaries((all) => all.get(name)) ?? {};
  const rowCount = useDataset((state) => state.table?.rowCount ?? 0);
  const filters = useRecipe((recipe) => recipe.query.filters);
  useEffect(() => watchSummary(name), [name]);
  const chart = useMemo(() => summary && chartOf(column, summary, maxBars), [column, summary, maxBars]);
  const active = chart && filters.find((filter) => isChartFilter(chart, column, filter));
  const chosen = useMemo(() => chart && chosenParts(chart, column, active), [chart, column, active]);
  const exact = summary?.rowCount === rowCount;
  return {
    summary,
    chart,
    active,
    chosen,
    exact,
    awaitsBytes,
    error,
    coverage: exact
      ? `Exact: all ${plural(rowCount, 'row')}`
      : `Sample: ${formatCount(summary?.rowCount ?? 0)} of ${plural(rowCount, 'row')}`,
    /** Takes the place of the chart's last filter. Picking that one again removes it. */
    pick: (filter: Filter): void => {
      if (active && sameCondition(active, filter)) removeFilter(active);
      else addFilter(filter, (other) => other === active);
    },
  };
}
