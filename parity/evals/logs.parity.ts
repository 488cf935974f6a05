import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { estimateRows } from '../../src/lib/evals/scoring';
import { parseJson } from '../../src/lib/json/parse';
import { stringifyJson } from '../../src/lib/json/stringify';
import { logAt, sampleLogPath } from '../../testing/eval-logs';
import { openLogs, plain } from '../../testing/eval-tables';
import { python } from '../../testing/python';
import { hasTestData, testDataPath } from '../../testing/test-data';

type Row = Record<string, unknown>;
interface Reference {
  inspect: { run: Row; columns: Row[]; theirs: Row[]; ours: Row[] };
  loader: Row[] | null;
}

const folder = mkdtempSync(join(tmpdir(), 'batchglass-logs-'));
const written = (name: string) => join(folder, name);
const WRITTEN = [
  'agent.eval',
  'agent.json',
  'agent-chunked.eval',
  'many-frames.eval',
  'interrupted.eval',
  'zip64-duplicates.eval',
];
const publicLog = (name: string) => testDataPath('eval-logs', name);
const publicLogs = hasTestData ? readdirSync(publicLog('')).filter((name) => /\.(eval|json)$/.test(name)) : [];
const paths = new Map([
  ...WRITTEN.map((name) => [name, written(name)] as const),
  ...publicLogs.map((name) => [name, publicLog(name)] as const),
  ['tuned.eval', sampleLogPath('tuned')],
]);
/** `read_eval_log` cannot read chunked samples, so those are held to the log that they were converted from. */
const TWINS = new Map([
  ['agent-chunked.eval', 'agent.eval'],
  ['chunked-two-epochs.eval', '2024-two-epochs.eval'],
]);
/** The first has no samples, and the second only one of those that its metrics cover. */
const PARTIAL = ['v1-nan-header-only.json', 'tool-errors.json'];

const opened = new Map<string, Awaited<ReturnType<typeof openLogs>>>();
let references: Record<string, Reference>;

beforeAll(async () => {
  await python('evals/write_logs.py', { args: [folder] });
  const input: Record<string, { path: string; ours: string[] }> = {};
  for (const [name, path] of paths) {
    const logs = await openLogs(logAt(path));
    opened.set(name, logs);
    const transcripts = await Promise.all(logs.rows.map((_, rowId) => logs.set.transcript(rowId)));
    input[name] = {
      path: paths.get(TWINS.get(name) ?? name)!,
      ours: transcripts.map(({ sample }) => stringifyJson(sample)),
    };
  }
  references = await python('evals/read_logs.py', { input, env: { HF_HUB_OFFLINE: '1' } });
});

afterAll(() => rmSync(folder, { recursive: true }));

describe.each(Array.from(paths.keys()))('%s', (name) => {
  test('whole samples equal those of read_eval_log', async () => {
    const { inspect } = references[name]!;
    const { set, faults, rows } = opened.get(name)!;
    expect(faults).toEqual([]);
    expect(inspect.ours).toEqual(inspect.theirs);
    expect((await set.runs())[0]).toMatchObject(inspect.run);
    for (const [rowId, row] of rows.entries()) {
      expect(row.messages).toEqual(plain((await set.transcript(rowId)).sample.get('messages') ?? null));
    }
  });

  test('columns equal the values of read_eval_log', () => {
    const expected = references[name]!.inspect.columns.map(({ scores, ...columns }) => {
      const values = Object.entries(scores as Row).flatMap(([scorer, value]) =>
        typeof value === 'object'
          ? Object.entries(value as Row).map(([key, item]) => [`score_${scorer}.${key}`, item])
          : [[`score_${scorer}`, value === 'NaN' ? null : value]],
      );
      return { ...columns, ...Object.fromEntries(values) };
    });
    const ours = opened.get(name)!.rows.map((row) => ({ ...row, id: String(row.id), metadata: row.metadata ?? {} }));
    expect(ours).toMatchObject(expected);
  });
});

test('means and standard errors equal the recorded ones', async () => {
  const checked: string[] = [];
  for (const [name, logs] of opened) {
    if (PARTIAL.includes(name)) continue;
    for (const { score, name: metric, value } of (await logs.set.runs())[0]!.metrics) {
      if (!['accuracy', 'mean', 'stderr'].includes(metric)) continue;
      const analysis = await logs.analysis({ score });
      const { mean, standardError } = estimateRows(analysis.rows);
      expect(analysis.score, name).toBe(score);
      // Inspect records 0 for the error of a single sample.
      expect(metric === 'stderr' ? standardError || 0 : mean, `${name} ${score} ${metric}`).toBeCloseTo(value, 12);
      checked.push(`${name} ${score}`);
    }
  }
  expect(checked).toEqual(
    expect.arrayContaining(['agent.eval sometimes', 'agent.json style.length', 'tuned.eval match']),
  );
});

test('the flat export equals the datasets loader, wherever that reads a log', async () => {
  const parseStrings = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map((item) => plain(parseJson(item)));
    return typeof value === 'string' && value.startsWith('{') ? plain(parseJson(value)) : value;
  };
  const parsed = (rows: Row[], columns: string[]) =>
    rows.map((row) => columns.map((column) => parseStrings(row[column])));
  const loaded = Array.from(paths.keys()).filter((name) => references[name]!.loader && !TWINS.has(name));
  expect(loaded).toContain('zip64-duplicates.eval');
  for (const name of loaded) {
    const theirs = references[name]!.loader!;
    const ours = await opened.get(name)!.flat();
    const columns = Object.keys(theirs[0]!);
    expect(Object.keys(ours[0]!).slice(0, columns.length), name).toEqual(columns);
    expect(parsed(ours, columns), name).toEqual(parsed(theirs, columns));
  }
});

test('an interrupted run keeps the samples that were flushed, and says so', () => {
  const { table, rows } = opened.get('interrupted.eval')!;
  expect(rows.length).toBeGreaterThan(1);
  expect(table.status().warnings.join()).toContain(`has not finished. The log holds ${rows.length} of 24 samples`);
});
