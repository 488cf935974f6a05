import { counts, shownScan } from '../../engine/sequences/counts';
import { useFailureAlert, useResult } from '../../state/engine';
import { useRecipe } from '../../state/recipe';
import { useSelection } from '../../state/selection';
import { useSetup } from '../../state/setup';

/** Draws nothing. It needs the results that every view shares, so that changing the view does not cancel them. */
export function Background() {
  const { setup, reading } = useSetup();
  const counted = useResult(setup && !setup.provisional && counts(setup), { draws: shownScan });
  // Batches shows a failure in place.
  const inBatches = useRecipe(({ view }) => view.name === 'batches');
  useSelection();
  useFailureAlert({ ...reading, error: inBatches ? undefined : reading.error });
  useFailureAlert({ ...counted, error: inBatches ? undefined : counted.error }, 'Count again');
  return null;
}
