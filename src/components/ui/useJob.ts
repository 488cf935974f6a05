import { useEffect, useState } from 'react';
import { describeError, errorDetails, isAbort } from '../../lib/errors';

export interface JobState<Result> {
  /** The newest result, kept while the next one is on its way. */
  result?: Result;
  error?: string;
  pending: boolean;
}

/**
 * Runs `start` whenever it changes, and cancels the run before. Make it with `useCallback` or `useMemo`. A result for
 * another `subject`, such as another tokenizer, is not kept meanwhile.
 */
export function useJob<Result>(
  start: ((signal: AbortSignal) => Promise<Result>) | undefined,
  subject?: unknown,
): JobState<Result> {
  const [settled, setSettled] = useState<{ start?: typeof start; subject?: unknown; result?: Result; error?: string }>(
    {},
  );
  useEffect(() => {
    const controller = new AbortController();
    start?.(controller.signal).then(
      (result) => controller.signal.aborted || setSettled({ start, subject, result }),
      (error: unknown) =>
        controller.signal.aborted ||
        setSettled({ start, error: isAbort(error) ? undefined : describeError(errorDetails(error)) }),
    );
    return () => controller.abort();
  }, [start, subject]);
  if (!start) return { pending: false };
  const pending = settled.start !== start;
  return {
    result: settled.subject === subject ? settled.result : undefined,
    error: pending ? undefined : settled.error,
    pending,
  };
}
