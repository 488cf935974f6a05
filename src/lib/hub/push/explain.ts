import { AppError, errorDetails, isAbort, type ErrorDetails } from '../../errors';
import type { PushOrder, PushProgress } from './types';

/** After these, the Hub may have acted on a request although no answer said so. */
export const UNSURE_CODES = ['network', 'server-error'];

type Rewording = Partial<ErrorDetails>;

function reword({ code }: ErrorDetails, step: PushProgress['step'], { asPullRequest }: PushOrder): Rewording {
  if (code === 'forbidden') {
    const reason = step === 'creating' ? 'You may not create this repository (403).' : 'You may not write here (403).';
    const otherWay =
      step === 'creating' ? 'choose another owner' : asPullRequest ? 'ask its owner' : 'open a pull request';
    return { reason, advice: `Use a sign-in or a token with write access and retry, or ${otherWay}.` };
  }
  if (code === 'conflict') {
    const advice = 'Nothing was committed. Retry works out the changes again.';
    return { reason: 'The repository has changed since the changes were listed.', advice };
  }
  if (code === 'repo-not-found' || code === 'not-found' || code === 'revision-not-found') {
    const reason = 'The Hub could not find the repository, or a part of it (404).';
    return { reason, advice: 'Nothing was committed. Check the owner and the name, and retry.' };
  }
  if (step === 'committing' && asPullRequest && UNSURE_CODES.includes(code ?? '')) {
    return {
      advice: 'The pull request may have been opened. Look at the repository’s Community tab before you retry.',
    };
  }
  return {};
}

/** Says what a failure means for a push. */
export function explainPushError(error: unknown, step: PushProgress['step'], order: PushOrder): unknown {
  if (isAbort(error)) return error;
  const details = errorDetails(error, { subject: order.plan.repo.id, advice: 'Nothing was committed. Retry.' });
  const place = { creating: 'creating it', uploading: 'uploading', committing: 'committing' }[step];
  return new AppError({ ...details, place: `while ${place}`, ...reword(details, step, order) });
}

/** A refusal by the file storage says nothing about the user's rights: its signed addresses expire. */
export function explainStorageError(error: unknown): unknown {
  const details = errorDetails(error);
  if (isAbort(error) || !['forbidden', 'not-found', 'conflict'].includes(details.code ?? '')) return error;
  const advice = 'Nothing was committed. Retry gets new upload addresses.';
  return new AppError({ ...details, reason: `The Hub’s storage failed. ${details.reason}`, advice, code: 'storage' });
}
