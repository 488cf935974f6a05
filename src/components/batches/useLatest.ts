import { useEffect, useRef, useState } from 'react';
import { describeError, errorDetails } from '../../lib/errors';
import type { JobState } from '../ui/useJob';

type Start<Result> = () => Promise<Result>;

/**
 * Like `useJob`, for work that is asked for at each step of a drag. One run goes at a time, and then the newest. Each
 * result is shown even if it is already stale, or nothing would move until the drag stopped.
 */
export function useLatest<Result>(start: Start<Result> | undefined): JobState<Result> & { retry: () => void } {
  const [settled, setSettled] = useState<{ start?: Start<Result>; result?: Result; error?: string }>({});
  const running = useRef(false);
  useEffect(() => {
    if (!start || running.current || settled.start === start) return;
    running.current = true;
    void start()
      .then(
        (result) => ({ start, result }),
        (error: unknown) => ({ start, error: describeError(errorDetails(error)) }),
      )
      .then((outcome) => {
        running.current = false;
        setSettled(outcome);
      });
  }, [start, settled]);
  const pending = settled.start !== start;
  return { result: settled.result, error: pending ? undefined : settled.error, pending, retry: () => setSettled({}) };
}
