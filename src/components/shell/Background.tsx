import { counts, prepareCount, shownScan } from '../../engine/sequences/counts';
import { useDataset } from '../../state/dataset';
import { useFailureAlert, useResult } from '../../state/engine';
import { useRecipe } from '../../state/recipe';
import { useSelection } from '../../state/selection';
import { useSetup } from '../../state/setup';
import { useTokenizer } from '../../state/tokenizer';

/** Draws nothing. It needs the results that every view shares, so that changing the view does not cancel them. */
export function Background() {
  const { setup, reading } = useSetup();
  const table = useDataset((state) => state.table);
  const isLoading = useTokenizer(({ loading }) => loading !== undefined);
  useResult(isLoading && table?.complete && prepareCount(table));
  const counted = useResult(setup && !setup.provisional && counts(setup), { draws: shownScan });
  // Batches shows a failure in place.
  const inBatches = useRecipe(({ view }) => view.name === 'batches');
  useSelection();
  useFailureAlert({ ...reading, error: inBatches ? undefined : reading.error });
  useFailureAlert({ ...counted, error: inBatches ? undefined : counted.error }, 'Count again');
  return null;
}
