import { useMemo, useState } from 'react';
import { formatCount, formatPercent, plural } from '../../lib/format';
import { rowCountOf } from '../../lib/sequences/scan';
import { useSelection } from '../../state/selection';
import { viewRows } from '../../state/sequences';
import type { OpenTable } from '../../state/table';
import type { Counts } from '../../state/token-scan';

/** The counted rows of the view, and the words that say which those are. */
export function useViewRows(table: OpenTable, counts: Counts | undefined) {
  const selection = useSelection();
  // A filter on findings runs again whenever the length moves. Its last whole answer stands meanwhile.
  const [settled, setSettled] = useState(selection);
  if (selection.complete && selection !== settled) setSettled(selection);
  const { rowIds } = settled.complete ? settled : selection;
  const scan = counts?.scan;
  const rows = useMemo(() => scan && viewRows(scan, rowIds), [scan, rowIds]);

  const counted = counts?.status === 'counted' || counts?.status === 'done';
  const all = plural(table.rowCount, 'row');
  const first = formatPercent(scan ? rowCountOf(scan) / Math.max(1, table.rowCount) : 0);
  let coverage = rowIds ? `${formatCount(rowIds.length)} of ${all}` : `All ${all}`;
  if (!counted) coverage = `The first ${first} of ${all}${counts?.status === 'stopped' ? '' : ', counting…'}`;
  else if (!selection.complete) coverage += ', filtering…';
  return { rows, coverage, filtered: rowIds !== null, exact: counted && selection.complete };
}
