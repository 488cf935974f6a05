import { AppError } from '../lib/errors';
import { isFailure } from '../lib/evals/scoring';
import { notify, reportError } from './alerts';
import { loadEvals, useEvals } from './evals';
import { updateRecipe, useRecipe } from './recipe';
import { positionOf, useSelection } from './selection';

/** Opens the next or the previous failure of the view, in its order, by the score that the Evals view has chosen. */
export async function stepToFailure(direction: 1 | -1): Promise<void> {
  await loadEvals();
  const { analysis, stopped } = useEvals.getState();
  if (stopped?.error) reportError(new AppError({ reason: stopped.error }));
  if (!analysis) return;
  const { rows } = analysis;
  const { rowIds } = useSelection.getState();
  const length = rowIds?.length ?? rows.length;
  const from = positionOf(useRecipe.getState().view.row ?? 0, rowIds, rows.length) ?? (direction > 0 ? -1 : length);
  for (let position = from + direction; position >= 0 && position < length; position += direction) {
    const row = rowIds?.[position] ?? position;
    if (isFailure(rows[row]!)) return updateRecipe('view', { row });
  }
  notify(`There is no failure ${direction > 0 ? 'after' : 'before'} this row.`);
}
