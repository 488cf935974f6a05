import type { HubAccess, Wait } from '../lib/bytes/access';
import type { Question } from '../lib/bytes/keeper';
import type { ErrorDetails } from '../lib/errors';
import type { ModuleRequest } from '../wasm/load';

export interface JobContext<Update = never> {
  /** Aborted on Cancel. In a worker that can be thrown away, a job that ignores it is terminated. */
  signal: AbortSignal;
  /** Sends progress or a partial result. */
  update: (update: Update, transfer?: Transferable[]) => void;
  /** Moves these buffers to the caller with the result, instead of copying them. */
  transfer: (...buffers: Transferable[]) => void;
  /** What this worker keeps for later jobs, made by `make` on first use. It ends with the worker. */
  state: <State extends object>(make: () => State) => State;
}

/** Names a function exported by a file in `jobs/`, and carries its types. */
export interface Job<Input, Output, Update> {
  file: string;
  name: string;
  types?: (input: Input) => [Output, Update];
}

type JobOf<Exported> = Exported extends (input: infer Input, context: JobContext<infer Update>) => infer Output
  ? Job<Input, Awaited<Output>, Update>
  : never;

/**
 * The jobs of `jobs/{file}.ts`, without loading their code: `jobsOf<typeof import('./jobs/table')>('table').open`.
 * A job is an exported function of a cloneable input and a `JobContext`.
 */
export function jobsOf<Exports>(file: string): { [Name in keyof Exports]: JobOf<Exports[Name]> } {
  return new Proxy({} as never, { get: (_, name: string) => ({ file, name }) });
}

export type Request =
  | { kind: 'run'; id: number; file: string; name: string; input: unknown; sameTable: boolean }
  /** A job of this file is about to come. */
  | { kind: 'load'; file: string }
  | { kind: 'cancel'; id: number }
  | { kind: 'answer'; id: number; answer?: unknown; error?: ErrorDetails }
  | { kind: 'access'; access: HubAccess };

/** What a worker asks of the thread that started it. */
export type WorkerQuestion = Question | { name: 'module'; request: ModuleRequest };

export type Reply =
  | { kind: 'update'; id: number; update: unknown }
  | { kind: 'done'; id: number; output: unknown }
  | { kind: 'failed'; id: number; error: ErrorDetails }
  | { kind: 'ask'; id: number; question: WorkerQuestion }
  /** A user's expression has started, still makes progress, or with no name, has ended: see `lib/steps/watch.ts`. */
  | { kind: 'watched'; running?: string }
  | { kind: 'wait'; wait: Wait };

/** One worker, as its owner sees it: a Web Worker in a tab, a thread in the command. */
export interface Port {
  post(request: Request, transfer?: Transferable[]): void;
  terminate(): void;
}

/** Starts a worker. `onCrash` gets its last words, if it had any. */
export type Spawn = (listeners: { onReply: (reply: Reply) => void; onCrash: (message?: string) => void }) => Port;
