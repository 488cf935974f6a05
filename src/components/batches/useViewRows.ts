import { useState } from 'react';
import { selection as selectionOf } from '../../engine/query/selection';
import { comparesUnasked } from '../../engine/sequences/audit';
import { counts, shownScan } from '../../engine/sequences/counts';
import { viewRows } from '../../engine/sequences/figures';
import { markedScan } from '../../engine/sequences/repeats';
import { formatCount, formatPercent, plural } from '../../lib/format';
import { rowCountOf } from '../../lib/sequences/scan';
import { engine, useFailureAlert, useResult } from '../../state/engine';
import { useSelection } from '../../state/selection';
import type { ShownSetup } from '../../state/setup';

/** Every row's tokens as far as they are counted, then with the duplicates marked, then with the overlap too. */
function useCounts(setup: ShownSetup) {
  const [asked, setAsked] = useState(false);
  const [counting, plainly, comparing] = [counts(setup), markedScan(setup, false), markedScan(setup, true)];
  const counted = useResult(!setup.provisional && counting, { draws: shownScan });
  const plain = useResult(counted.value && plainly);
  const compares = asked || comparesUnasked(setup) || engine.peek(comparing).status === 'done';
  const compared = useResult(plain.value && compares && comparing);
  useFailureAlert(compared);
  const marked = compared.value ?? plain.value;
  const scan = marked?.scan ?? counted.value?.scan ?? counted.partial?.scan;
  const { status, error, retry } = plain.error ? plain : counted;
  return {
    scan,
    scanKey: marked ? (compared.value ? comparing : plainly).key : [counting.key, scan && rowCountOf(scan)],
    totalTokens: counted.value?.totalTokens,
    /** The counts are exact. */
    counted: counted.value !== undefined,
    /** The duplicates are known too. */
    marked: marked !== undefined,
    stopped: status === 'stopped' || status === 'failed',
    error,
    retry,
    comparing: compared.pending,
    comparedSplits: marked?.comparedSplits,
    compare: () => (compares ? compared.retry() : setAsked(true)),
  };
}

export type ShownCounts = ReturnType<typeof useCounts>;

/** The counted rows of the view, and the words that say which those are. */
export function useViewRows(setup: ShownSetup) {
  const { table } = setup;
  const shown = useCounts(setup);
  const selection = useSelection();
  // A filter on findings runs again whenever the length moves. Its last whole answer stands meanwhile.
  const now = {
    rowIds: selection.rowIds,
    key: selection.complete ? selectionOf(setup).key : [selection.queryKey, selection.rowIds?.length],
  };
  const [settled, setSettled] = useState(selection.complete ? now : undefined);
  if (selection.complete && now.rowIds !== settled?.rowIds) setSettled(now);
  const { rowIds, key } = selection.complete ? now : (settled ?? now);
  const { scan, scanKey, counted } = shown;
  const rows = scan && viewRows(scan, rowIds, [scanKey, key]);

  const all = plural(table.rowCount, 'row');
  const first = formatPercent(scan ? rowCountOf(scan) / Math.max(1, table.rowCount) : 0);
  let coverage = rowIds ? `${formatCount(rowIds.length)} of ${all}` : `All ${all}`;
  if (!counted) coverage = `The first ${first} of ${all}${shown.stopped ? '' : ', counting…'}`;
  else if (!selection.complete) coverage += ', filtering…';
  return { counts: shown, rows, coverage, filtered: rowIds !== null, exact: counted && selection.complete };
}
