import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';

const PARITY = resolve(import.meta.dirname, '../parity');

const ENVIRONMENT = {
  PYTHONPATH: PARITY,
  // uv installs no bytecode. Unless Python keeps it, every run compiles the libraries that it imports, for seconds.
  PYTHONDONTWRITEBYTECODE: '',
  PYTHONPYCACHEPREFIX: resolve(PARITY, '.venv/bytecode'),
  HF_HUB_DISABLE_TELEMETRY: '1',
  TRANSFORMERS_VERBOSITY: 'error',
};

export interface PythonOptions {
  args?: string[];
  /** Sent to standard input as JSON. */
  input?: unknown;
  env?: Record<string, string>;
}

/** Runs a script, named from `parity/`, with the pinned references. It prints its answer as JSON. */
export async function python<Output>(script: string, { args = [], input, env }: PythonOptions = {}): Promise<Output> {
  const running = promisify(execFile)(resolve(PARITY, '.venv/bin/python'), [resolve(PARITY, script), ...args], {
    env: { ...process.env, ...ENVIRONMENT, ...env },
    maxBuffer: 2 ** 29,
  });
  running.child.stdin?.on('error', () => {}).end(JSON.stringify(input ?? null));
  const { stdout } = await running;
  return (stdout.trim() ? JSON.parse(stdout) : undefined) as Output;
}
