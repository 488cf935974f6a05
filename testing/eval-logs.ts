import { zipSync } from 'fflate';
import { readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { TableFile } from '../src/lib/table/types';

export interface LogFile {
  name: string;
  content: Uint8Array;
}

export const sampleLogPath = (name: 'baseline' | 'tuned'): string =>
  resolve(import.meta.dirname, `../public/samples/evals/${name}.eval`);

export const logAt = (path: string): LogFile => ({ name: basename(path), content: readFileSync(path) });

export const tableFileOf = ({ name, content }: LogFile): TableFile => ({
  path: name,
  source: { kind: 'blob', name, blob: new Blob([content as Uint8Array<ArrayBuffer>]) },
});

export function header(model = 'mock/one', task = 'quiz') {
  return { version: 2, status: 'success', eval: { run_id: 'run', task, model, config: {} }, plan: { steps: [] } };
}

/** A sample that answers `output`, and has `score` from a scorer named `match`. */
export function sample(
  id: number | string,
  score?: unknown,
  { output = 'An answer.', ...more }: Record<string, unknown> = {},
) {
  const answer = { role: 'assistant', content: output };
  return {
    id,
    epoch: 1,
    input: `Question ${id}`,
    target: 'yes',
    messages: [{ role: 'user', content: `Question ${id}` }, answer],
    output: { choices: [{ message: answer, stop_reason: 'stop' }] },
    scores: score === undefined ? {} : { match: { value: score } },
    ...more,
  };
}

/** Entries that are not strings become JSON. Stored entries keep their bytes visible, for a test to damage. */
export function zipOf(name: string, entries: Record<string, unknown>, { stored = false } = {}): LogFile {
  const encode = (value: unknown) =>
    new TextEncoder().encode(typeof value === 'string' ? value : JSON.stringify(value));
  const files = Object.fromEntries(Object.entries(entries).map(([path, value]) => [path, encode(value)]));
  return { name, content: zipSync(files, { level: stored ? 0 : 6 }) };
}

export function logEntries(samples: ReturnType<typeof sample>[], head: object = header()): Record<string, unknown> {
  return {
    '_journal/start.json': { ...head, status: undefined },
    ...Object.fromEntries(samples.map((own) => [`samples/${own.id}_epoch_${own.epoch}.json`, own])),
    'summaries.json': samples.map(({ id, epoch, target, scores }) => ({ id, epoch, input: '…', target, scores })),
    'header.json': head,
  };
}

export const evalLog = (name: string, ...rest: Parameters<typeof logEntries>): LogFile =>
  zipOf(name, logEntries(...rest));

/** Changes a letter of a stored entry, which leaves its JSON valid. */
export function damage({ name, content }: LogFile, text: string): LogFile {
  const bytes = Buffer.from(content);
  bytes[bytes.indexOf(text)]! ^= 1;
  return { name, content: bytes };
}
