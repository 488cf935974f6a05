import { AppError } from '../../errors';
import { readRun, type Run } from '../../evals/run';
import { formatCount, plural } from '../../format';
import { type DetailSection, type Partition, PARTITION_BYTES, type ReadRowsOptions } from '../../table/types';
import type { OpenFile } from '../types';
import { evalColumns, schemaOf } from './columns';
import { BATCH_BYTES, groupBySize, type Log, positionsBetween } from './log';
import { type LogLayout, type OpenedLog, openLog } from './open-log';
import { readRows } from './rows';

const ENDINGS = new Map([
  ['started', 'has not finished'],
  ['cancelled', 'was cancelled'],
  ['error', 'stopped with an error'],
]);

function runWarnings(logName: string, run: Run, rowCount: number): string[] {
  const ending = ENDINGS.get(run.status);
  const planned = run.plannedRows ?? 0;
  const held =
    planned > rowCount ? `${formatCount(rowCount)} of ${plural(planned, 'sample')}` : plural(rowCount, 'sample');
  if (ending) return [`${logName}: The run ${ending}. The log holds ${held}.`];
  return rowCount === 0 || planned > rowCount ? [`${logName}: The log holds ${held}.`] : [];
}

function partitionsOf({ slots }: Log): Partition[] {
  return groupBySize(slots, positionsBetween(0, slots.length), PARTITION_BYTES).map((group) => ({
    rowStart: group[0]!,
    rowEnd: group.at(-1)! + 1,
    byteCount: group.reduce((sum, position) => sum + slots[position]!.storedBytes, 0),
  }));
}

function detailsOf(run: Run): DetailSection[] {
  const metrics = run.metrics.map(({ score, reducer, name, value }) => [score, reducer ?? '', name, String(value)]);
  return [
    { title: 'Recorded metrics', header: ['Score', 'Reducer', 'Metric', 'Value'], rows: metrics },
    { title: 'Run', header: ['Setting', 'Value'], rows: [['status', run.status], ...run.settings] },
  ].filter((section) => section.rows.length > 0);
}

/** An Inspect log as a table with a row for each sample and epoch. */
export const openEvalLog: OpenFile = async (source, { layout, signal } = {}) => {
  const logName = source.name;
  const describe = (opened: OpenedLog) => {
    const run = readRun(opened.log.header);
    const columns = evalColumns(logName, run, opened.layout.shape);
    return { ...opened, run, columns, schema: schemaOf(columns) };
  };
  let current = describe(await openLog(source, layout as LogLayout | undefined, signal));
  let progress = 0;

  function take(rowIds: readonly number[], { columns: names, signal }: ReadRowsOptions = {}) {
    const { log, columns, finish } = current;
    const wanted = names?.map((name) => {
      const column = columns.find((candidate) => candidate.name === name);
      if (!column) throw new AppError({ subject: logName, reason: `There is no column named ${name}.` });
      return column;
    });
    return readRows(log, rowIds, wanted ?? columns, { logName, shapeFinal: !finish, signal });
  }

  return {
    status() {
      const { log, run, schema, finish } = current;
      const rowCount = log.slots.length;
      const warnings = finish ? log.warnings : [...log.warnings, ...runWarnings(logName, run, rowCount)];
      return { schema, rowCount, complete: !finish, progress: finish ? progress : 1, warnings, readOptions: {} };
    },
    async index({ signal, onProgress } = {}) {
      if (!current.finish) return;
      const indexed = await current.finish(signal, (share) => {
        progress = share;
        onProgress?.();
      });
      current = describe(indexed);
      onProgress?.();
    },
    take,
    partitions: () => partitionsOf(current.log),
    async *scan({ rowStart, rowEnd }, options) {
      for (const group of groupBySize(current.log.slots, positionsBetween(rowStart, rowEnd), BATCH_BYTES)) {
        yield { ...(await take(group, options)), rowStart: group[0]! };
      }
    },
    layout: () => current.layout,
    details: async () => detailsOf(current.run),
  };
};
