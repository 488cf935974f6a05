// The entry point of every worker. Each file of jobs is loaded when its first job arrives.
import { listenForWaits, setHubAccess } from '../lib/bytes/access';
import { AppError, errorDetails } from '../lib/errors';
import type { TableDescriptor } from '../lib/table/types';
import type { JobContext, Reply, Request } from './protocol';
import { descriptorIn, withDescriptor } from './same-table';

type JobFunction = (input: unknown, context: JobContext<unknown>) => unknown;

const files = import.meta.glob<Record<string, JobFunction>>(['./jobs/*.ts', '!./jobs/*.test.ts']);
const running = new Map<number, AbortController>();
let lastDescriptor: TableDescriptor | undefined;

function reply(message: Reply, transfer: Transferable[] = []): void {
  self.postMessage(message, { transfer });
}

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

async function run({ id, file, name, input: sent, sameTable }: Extract<Request, { kind: 'run' }>): Promise<void> {
  const input = sameTable ? withDescriptor(sent, lastDescriptor) : sent;
  lastDescriptor = descriptorIn(input);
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
    });
    reply({ kind: 'done', id, output }, transfer);
  } catch (error) {
    reply({ kind: 'failed', id, error: errorDetails(error) });
  } finally {
    running.delete(id);
  }
}

listenForWaits((wait) => reply({ kind: 'wait', wait }));

self.addEventListener('message', ({ data: request }: MessageEvent<Request>) => {
  if (request.kind === 'run') void run(request);
  else if (request.kind === 'cancel') running.get(request.id)?.abort();
  else setHubAccess(request.access);
});
