import { useCallback, useEffect, useMemo, useState, useSyncExternalStore } from 'react';
import { Engine } from '../engine/core/engine';
import type { Snapshot, Task } from '../engine/core/task';
import { describeError, errorDetails } from '../lib/errors';
import { memoryBudgetBytes } from '../lib/limits';
import { spawnWebWorker } from '../workers/web-worker';
import { track } from './activity';
import { dismissAlert, reportError } from './alerts';
import { confirmDownload } from './consent';
import { resultStore } from './result-store';

/** The tab's engine. */
export const engine = new Engine({
  spawn: spawnWebWorker,
  cores: navigator.hardwareConcurrency,
  memoryBytes: memoryBudgetBytes(),
  track,
  confirmDownload,
  store: resultStore,
});

export interface Result<Value, Part = Value> {
  /** `idle` without a task. `stopped` was cancelled or declined. */
  status: Snapshot<Value>['status'] | 'idle';
  pending: boolean;
  /** The result of this very task. */
  value?: Value;
  partial?: Part;
  /** `value`, or until there is one, the last of the same subject. Show it as busy while `pending`. */
  latest?: Value;
  /** Why it failed, in words. */
  error?: string;
  retry: () => void;
}

interface ResultOptions<Part> {
  /** What the results are about, such as a table's key. `latest` never holds the result of another subject. */
  subject?: unknown;
  /**
   * For work that is asked for at each step of a drag. One task runs at a time and then the newest, or nothing would
   * move until the drag stopped.
   */
  drag?: boolean;
  /** What the component draws of a partial result. It is not told of one in which that is the same. */
  draws?: (part: Part) => unknown;
}

const IDLE = { status: 'idle' } as const;

function watchDrawn<Part>(task: Task<unknown, Part>, draws: ResultOptions<Part>['draws'], onChange: () => void) {
  let before = engine.peek(task);
  const drawn = ({ partial }: Snapshot<unknown, Part>) => partial && draws!(partial);
  return engine.watch(task, () => {
    const now = engine.peek(task);
    const isSame = draws && now.status === before.status && now.status === 'running' && drawn(now) === drawn(before);
    before = now;
    if (!isSame) onChange();
  });
}

/** Needs a task for as long as the component does. It may be made anew at each render: only its key counts. */
export function useResult<Value, Part>(
  wanted: Task<Value, Part> | undefined | false,
  { subject, drag, draws }: ResultOptions<Part> = {},
): Result<Value, Part> {
  const wantedKey = wanted ? engine.keyOf(wanted) : undefined;
  const [asked, setAsked] = useState({
    key: wantedKey,
    task: wanted || undefined,
    subject,
    last: undefined as Value | undefined,
  });
  let current = asked;
  if (asked.key !== wantedKey || asked.subject !== subject) {
    const before = asked.task && engine.peek(asked.task);
    const sameSubject = asked.subject === subject;
    if (!(drag && wanted && sameSubject && before?.status === 'running')) {
      current = {
        key: wantedKey,
        task: wanted || undefined,
        subject,
        last: sameSubject ? (before?.value ?? asked.last) : undefined,
      };
      setAsked(current);
    }
  }
  const { task, last } = current;
  const snapshot: Snapshot<Value, Part> | typeof IDLE = useSyncExternalStore(
    useCallback((onChange) => (task ? watchDrawn(task, draws, onChange) : () => {}), [task, draws]),
    () => (task ? engine.peek(task) : IDLE),
  );
  const isBehind = current.key !== wantedKey;
  return useMemo(() => {
    const retry = () => task && engine.retry(task);
    if (snapshot.status === 'idle') return { ...snapshot, pending: false, retry };
    if (isBehind) return { status: 'running', pending: true, latest: last, retry };
    const { status, value, partial } = snapshot;
    const error = status === 'failed' ? describeError(errorDetails(snapshot.error)) : undefined;
    const pending = status === 'running';
    return { status, pending, value, partial, latest: pending ? last : value, error, retry };
  }, [snapshot, isBehind, last, task]);
}

/** Shows a failure as an alert, for as long as it stands. */
export function useFailureAlert({ error, retry }: Pick<Result<unknown>, 'error' | 'retry'>, label = 'Retry'): void {
  useEffect(() => {
    if (error === undefined) return;
    reportError(new Error(error), {}, { label, run: retry });
    return () => dismissAlert(error);
  }, [error, retry, label]);
}
