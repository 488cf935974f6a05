import { isFailure } from '../lib/evals/scoring';
import { AppError } from '../lib/errors';
import { notify, reportError } from './alerts';
import { useDataset } from './dataset';
import { loadEvals, useEvals } from './evals';
import { updateRecipe, useRecipe } from './recipe';
import { positionOf, useSelection } from './selection';

export type Direction = 1 | -1;

/** Opens the nearest wanted row of the view, in its order. False if there is none. */
function step(direction: Direction, wanted: (rowId: number) => boolean): boolean {
  const { rowIds } = useSelection.getState();
  const rowCount = useDataset.getState().table?.rowCount ?? 0;
  const length = rowIds?.length ?? rowCount;
  const from = positionOf(useRecipe.getState().view.row ?? 0, rowIds, rowCount) ?? (direction > 0 ? -1 : length);
  for (let position = from + direction; position >= 0 && position < length; position += direction) {
    const row = rowIds?.[position] ?? position;
    if (!wanted(row)) continue;
    updateRecipe('view', { row });
    return true;
  }
  return false;
}

export function stepToSample(direction: Direction): void {
  step(direction, () => true);
}

/** A failure is judged by the score that the Evals view has chosen. */
export async function stepToFailure(direction: Direction): Promise<void> {
  await loadEvals();
  const { analysis, stopped } = useEvals.getState();
  if (stopped?.error) reportError(new AppError({ reason: stopped.error }));
  if (!analysis || step(direction, (rowId) => isFailure(analysis.rows[rowId]!))) return;
  notify(`There is no failure ${direction > 0 ? 'after' : 'before'} this row.`);
}
