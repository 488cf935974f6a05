import { describeError } from '../../lib/errors';
import { plural } from '../../lib/format';
import { updateRecipe } from '../../state/recipe';
import { startTraining, useTrain } from '../../state/train';
import { Button } from '../ui/Button';
import { Notice } from '../ui/feedback';
import type { Setup } from './useSetup';

/** Why training stopped, where no one field is at fault. */
export function FailureNotice({ setup }: { setup: Setup }) {
  const failure = useTrain((state) => state.failure);
  if (!failure || setup.isFailureShown) return null;
  // Distinct words grow more slowly than the text, so half the rows would often still be too many.
  const sampleRows = Math.max(1, Number((failure.rowCount / 4).toPrecision(2)) | 0);
  function retryOnSample() {
    updateRecipe('corpus', { sampleRows });
    void startTraining();
  }
  const offer = failure.code === 'memory-budget' && (
    <Button onClick={retryOnSample}>Use a sample of {plural(sampleRows, 'row')}</Button>
  );
  return (
    <Notice tone="error" actions={offer}>
      {describeError(failure)}
    </Notice>
  );
}
