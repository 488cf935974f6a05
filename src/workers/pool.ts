import { Lane, type RunOptions } from './lane';
import type { Job, Spawn } from './protocol';

/** A large tokenizer, a decoded partition and the caches of both. */
const WORKER_BYTES = 512 * 2 ** 20;
/** How much of the budget the jobs may say that they take, on top of that. */
const JOBS_SHARE = 1 / 4;
/** WASM memory never shrinks, so an unused pool gives it back by ending its workers. */
const IDLE_MS = 60_000;
/** For the same reason, a worker is ended after a job that takes more than this. */
const MAX_KEPT_BYTES = 256 * 2 ** 20;
/** One draws the page, and one reads the rows on screen. */
const CORES_FOR_THE_USER = 2;
const YIELD_MS = 400;
/** A dataset may be too small to need more. */
const PREPARED_WORKERS = 2;

export interface PoolOptions<Update> extends RunOptions<Update> {
  /** `background` jobs wait until no other job does. */
  priority?: 'normal' | 'background';
  /** The memory that the job may take. */
  byteCount?: number;
}

interface Waiting {
  background: boolean;
  byteCount: number;
  start: (lane: Lane) => void;
}

/**
 * Workers that take one job at a time, so that a job that spins can be terminated alone. Together the jobs stay within
 * their share of the memory budget, and one that is beyond it waits for the others.
 */
export class Pool {
  readonly size: number;
  readonly #cores: number;
  readonly #memoryBytes: number;
  readonly #lanes: Lane[];
  /** What each lane's latest job may take. */
  readonly #jobBytes = new Map<Lane, number>();
  #waiting: Waiting[] = [];
  #idleTimer: ReturnType<typeof setTimeout> | undefined;
  #yieldTimer: ReturnType<typeof setTimeout> | undefined;
  #maxBusy = Infinity;
  #holdCount = 0;

  constructor({ spawn, cores, memoryBytes }: { spawn: Spawn; cores: number; memoryBytes: number }) {
    this.#cores = cores;
    this.#memoryBytes = memoryBytes;
    this.size = Math.max(2, Math.min(cores, Math.floor(memoryBytes / WORKER_BYTES)));
    this.#lanes = Array.from({ length: this.size }, () => new Lane(spawn, { onIdle: () => this.#dispatch() }));
  }

  run<Input, Output, Update>(
    job: Job<Input, Output, Update>,
    input: NoInfer<Input>,
    options: PoolOptions<Update> = {},
  ): Promise<Output> {
    const { signal, priority } = options;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const leave = () => {
        this.#waiting = this.#waiting.filter((other) => other !== entry);
        reject(signal?.reason);
      };
      const entry: Waiting = {
        background: priority === 'background',
        byteCount: options.byteCount ?? 0,
        start(lane) {
          signal?.removeEventListener('abort', leave);
          resolve(lane.run(job, input, options));
        },
      };
      signal?.addEventListener('abort', leave);
      this.#waiting.push(entry);
      this.#dispatch();
    });
  }

  /** Gives this job to a few idle workers, so that they are ready when the real ones come. Those report any failure. */
  prepare<Input>(job: Job<Input, void, unknown>, input: NoInfer<Input>, { starts = true } = {}): void {
    for (const lane of this.#lanes.slice(0, PREPARED_WORKERS))
      if (lane.idle && (starts || lane.started)) lane.run(job, input).catch(() => {});
  }

  /** Ends the workers that have no job, and with them their caches. */
  release(): void {
    for (const lane of this.#lanes) if (lane.idle) lane.terminate();
  }

  /** The same, and each of the others when its job is over, even one that is still stopping after Cancel. */
  releaseAll(): void {
    for (const lane of this.#lanes) lane.retire();
  }

  /** For a moment, starts no job that would take a core from the page. */
  yieldToUser(): void {
    this.#maxBusy = this.#spareCores;
    clearTimeout(this.#yieldTimer);
    this.#yieldTimer = setTimeout(() => {
      this.#maxBusy = Infinity;
      this.#dispatch();
    }, YIELD_MS);
  }

  /** The same for background jobs alone, until a moment after the function that it returns is called. */
  holdBackground(): () => void {
    this.#holdCount++;
    return () => {
      this.#holdCount--;
      this.yieldToUser();
    };
  }

  get #spareCores(): number {
    return Math.max(1, this.#cores - CORES_FOR_THE_USER);
  }

  #hasRoom({ byteCount, background }: Waiting): boolean {
    const busy = this.#lanes.filter((lane) => !lane.idle);
    const takenBytes = busy.reduce((sum, lane) => sum + (this.#jobBytes.get(lane) ?? 0), 0);
    const fits = takenBytes === 0 || takenBytes + byteCount <= this.#memoryBytes * JOBS_SHARE;
    return fits && busy.length < (background && this.#holdCount > 0 ? this.#spareCores : this.#maxBusy);
  }

  #dispatch(): void {
    for (const lane of this.#lanes) {
      const next = this.#waiting.find((entry) => !entry.background) ?? this.#waiting[0];
      if (!next || !this.#hasRoom(next)) break;
      if (!lane.idle) continue;
      this.#waiting = this.#waiting.filter((other) => other !== next);
      this.#jobBytes.set(lane, next.byteCount);
      next.start(lane);
      // A job that could not be sent leaves the lane idle, and no later event would come.
      if (lane.idle) return this.#dispatch();
      if (next.byteCount > MAX_KEPT_BYTES) lane.retire();
    }
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(() => this.release(), IDLE_MS);
  }
}
