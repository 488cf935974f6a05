// Keeps the token counts in step with the table, the tokenizer and the recipe.
import { latestSignal } from './activity';
import { useVisibleRows } from './rows';
import { followFindings } from './sequences-findings';
import { useSetup } from './sequences-setup';
import { TokenColumns } from './token-columns';
import { countsKey, runCount, useCounts, type Counts } from './token-scan';

/** Finished counts of the open table, so that going back to a tokenizer or a preset is instant. */
const KEPT_COUNTS = 3;

const nextCount = latestSignal();
const currentSetup = () => useSetup.getState().setup;
let finished: Counts[] = [];
let tableKey: string | undefined;
let columns: TokenColumns | undefined;
let started = false;

/** Starts over after a count was cancelled, declined or has failed. */
export function countAgain(): void {
  const setup = currentSetup();
  if (setup && columns) runCount(setup, columns, nextCount(), countAgain);
}

function follow(): void {
  const setup = currentSetup();
  if (setup?.textKey !== columns?.textKey) {
    columns?.remove();
    columns = setup && new TokenColumns(setup);
    if (setup) columns?.publish(setup.table.rowCount);
    void columns?.countVisible(currentSetup);
  }
  const { counts } = useCounts.getState();
  const key = setup && countsKey(setup);
  if (key === counts?.key) return;

  const others = finished.filter((other) => other.key !== counts?.key);
  finished = setup?.table.key !== tableKey ? [] : counts?.status === 'done' ? [counts, ...others] : others;
  tableKey = setup?.table.key;
  const earlier = finished.find((other) => other.key === key);
  finished = finished.slice(0, KEPT_COUNTS);
  nextCount();
  if (setup && earlier?.scan) {
    columns?.fill(earlier.scan, 0);
    columns?.publish(setup.table.rowCount, true);
    useCounts.setState({ counts: earlier });
  } else if (setup && !setup.pending) countAgain();
  else useCounts.setState({ counts: undefined });
}

export function startTokenCounts(): void {
  if (started) return;
  started = true;
  useSetup.subscribe(follow);
  useVisibleRows.subscribe(() => void columns?.countVisible(currentSetup));
  follow();
  followFindings();
}
