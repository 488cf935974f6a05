import type { Reply, Request, Spawn } from './protocol';

const newWorker = () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });

let ahead: Worker | undefined;

/** Has the next worker start now, and load this file of jobs, while the page is still loading its own code. */
export function startWorkerAhead(file: string): void {
  ahead = newWorker();
  ahead.addEventListener('error', () => (ahead = undefined));
  ahead.postMessage({ kind: 'load', file } satisfies Request);
}

export const spawnWebWorker: Spawn = ({ onReply, onCrash }) => {
  const worker = ahead ?? newWorker();
  ahead = undefined;
  worker.addEventListener('message', ({ data }: MessageEvent<Reply>) => onReply(data));
  worker.addEventListener('error', (event) => {
    event.preventDefault();
    onCrash(event.message);
  });
  return {
    post: (request, transfer = []) => worker.postMessage(request, transfer),
    terminate: () => worker.terminate(),
  };
};
