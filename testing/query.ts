// Runs the page's own query steps in Node: the pool is replaced by one that calls each job in this thread.
import { openAsBlob } from 'node:fs';
import { basename } from 'node:path';
import { vi } from 'vitest';
import { planQuery } from '../src/lib/query/plan';
import { mergeSummaries, type Summary } from '../src/lib/query/summary/summary';
import { querySchema } from '../src/lib/recipe/query';
import { describeColumns } from '../src/lib/table/columns';
import { openTable } from '../src/lib/dataset/open-table';
import type { LiveColumn } from '../src/state/derived';
import { scanColumns } from '../src/state/query-scan';
import { findRows, sortSelection } from '../src/state/query-steps';
import type { OpenTable } from '../src/state/table';

vi.mock('../src/workers/pool', () => ({
  pool: {
    size: 2,
    async run({ file, name }, input, { signal = new AbortController().signal, onUpdate } = {}) {
      const jobs = await import(`../src/workers/jobs/${file}.ts`);
      const update = (value) => signal.aborted || onUpdate?.(value);
      const output = await jobs[name](input, { signal, update, transfer() {} });
      signal.throwIfAborted();
      return output;
    },
  },
}));

let nextKey = 0;

/** Opens files, given by path or as `File`s, as one indexed table. */
export async function openForQuery(...sources: (string | File)[]): Promise<OpenTable> {
  const files = await Promise.all(
    sources.map(async (source) => {
      const [name, blob] =
        typeof source === 'string' ? [basename(source), await openAsBlob(source)] : [source.name, source];
      return { path: name, source: { kind: 'blob' as const, name, blob } };
    }),
  );
  const table = await openTable({ files, readOptions: {} });
  await table.index();
  const { schema, rowCount } = table.status();
  const rest = { descriptor: table.describe(), partitions: table.partitions(), configs: [], splits: [], remote: false };
  return { key: `table ${nextKey++}`, columns: describeColumns(schema), rowCount, complete: true, ...rest };
}

/** The ids of the view's rows, in its order. */
export async function runQuery(table: OpenTable, query: unknown, derived: LiveColumn[] = []): Promise<number[]> {
  const plan = planQuery(querySchema.parse(query), table.columns, derived);
  const problem = plan.searchProblem ?? plan.problems[0];
  if (problem) throw new Error(problem);
  const sources = { table, derived, signal: new AbortController().signal };
  const { ascending } = await findRows(sources, plan);
  const rowIds = plan.sort ? await sortSelection(sources, ascending, plan.sort) : ascending;
  return rowIds ? Array.from(rowIds) : Array.from({ length: table.rowCount }, (_, rowId) => rowId);
}

export async function summaryOf(table: OpenTable, column: string, derived: LiveColumn[] = []): Promise<Summary> {
  let summary: Summary | undefined;
  await scanColumns({ table, derived, signal: new AbortController().signal }, [column], {
    label: 'Summarising',
    job: { file: 'query-summary', name: 'ofPartition' },
    input: { columns: [column], uncountable: [] },
    onResult: (summaries) => void (summary = mergeSummaries(summary, summaries.get(column))),
  });
  return summary!;
}
