import { listenForWaits, setHubAccess } from '../lib/bytes/access';
import { forwardQuestions } from '../lib/bytes/keeper';
import { AppError, errorDetails } from '../lib/errors';
import { onWatchedWork } from '../lib/arrays/watch';
import type { TableDescriptor } from '../lib/table/types';
import { type Compiled, shareModules } from '../wasm/load';
import type { JobContext, Reply, Request, WorkerQuestion } from './protocol';
import { descriptorIn, withDescriptor } from './same-table';

type JobFunction = (input: unknown, context: JobContext<unknown>) => unknown;

const files = import.meta.glob<Record<string, JobFunction>>(['./jobs/*.ts', '!./jobs/*.test.ts']);

async function loadJob(file: string, name: string): Promise<JobFunction> {
  const jobs = await files[`./jobs/${file}.ts`]!().catch(() => {
    throw new AppError({
      reason: 'A part of Batchglass could not be loaded.',
      advice: 'Check the connection, and try again.',
      code: 'load-failed',
    });
  });
  return jobs[name]!;
}

/**
 * The inside of one worker: gives its handler of requests. Each file of jobs is loaded when its first job arrives.
 * One that `sharesThread` with its owner, as in tests, has no need to ask it for what it keeps.
 */
export function serve(
  reply: (reply: Reply, transfer?: Transferable[]) => void,
  { sharesThread = false } = {},
): (request: Request) => void {
  const running = new Map<number, AbortController>();
  const states = new Map<() => object, object>();
  const questions = new Map<number, (outcome: Extract<Request, { kind: 'answer' }>) => void>();
  let nextQuestionId = 0;
  let lastDescriptor: TableDescriptor | undefined;

  function state<State extends object>(make: () => State): State {
    if (!states.has(make)) states.set(make, make());
    return states.get(make) as State;
  }

  async function run({ id, file, name, input: sent, sameTable }: Extract<Request, { kind: 'run' }>): Promise<void> {
    const input = sameTable ? withDescriptor(sent, lastDescriptor) : sent;
    lastDescriptor = descriptorIn(input) ?? lastDescriptor;
    const controller = new AbortController();
    const transfer: Transferable[] = [];
    running.set(id, controller);
    try {
      const job = await loadJob(file, name);
      controller.signal.throwIfAborted();
      const output = await job(input, {
        signal: controller.signal,
        update: (update, buffers) => reply({ kind: 'update', id, update }, buffers),
        transfer: (...buffers) => transfer.push(...buffers),
        state,
      });
      reply({ kind: 'done', id, output }, transfer);
    } catch (error) {
      reply({ kind: 'failed', id, error: errorDetails(error) });
    } finally {
      running.delete(id);
    }
  }

  function ask(question: WorkerQuestion): Promise<unknown> {
    const id = nextQuestionId++;
    return new Promise((resolve, reject) => {
      questions.set(id, ({ answer, error }) => (error ? reject(new AppError(error)) : resolve(answer)));
      reply({ kind: 'ask', id, question });
    }).finally(() => questions.delete(id));
  }

  if (!sharesThread) {
    forwardQuestions(ask);
    shareModules((request) => ask({ name: 'module', request }) as Promise<Compiled>);
  }
  onWatchedWork((running) => reply({ kind: 'watched', running }));
  listenForWaits((wait) => reply({ kind: 'wait', wait }));

  return (request) => {
    if (request.kind === 'run') void run(request);
    else if (request.kind === 'load') files[`./jobs/${request.file}.ts`]!().catch(() => {});
    else if (request.kind === 'cancel') running.get(request.id)?.abort();
    else if (request.kind === 'answer') questions.get(request.id)?.(request);
    else setHubAccess(request.access);
  };
}
