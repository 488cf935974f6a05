import { AppError } from '../lib/errors';
import { sweepSpills } from '../lib/export/spill';
import type { View, ViewProgress } from '../lib/export/view-batches';
import { plural } from '../lib/format';
import { lowerBound } from '../lib/search-sorted';
import { Lane } from '../workers/lane';
import { pool } from '../workers/pool';
import { jobsOf } from '../workers/protocol';
import { track } from './activity';
import { reportError } from './alerts';
import { confirmDownload } from './consent';
import { useDataset } from './dataset';
import { useDerived } from './derived';
import type { ExportSource } from './export';
import { scanByteCount } from './scan';
import { useSelection } from './selection';
import { tableRef, type OpenTable } from './table';

const jobs = jobsOf<typeof import('../workers/jobs/export-rows')>('export-rows');

/** A terminated worker lets go of its temporary file a moment later. */
const SWEEP_DELAY_MS = 3000;

function reportFaults({ faultCount, firstFault }: ViewProgress): void {
  if (faultCount === 0) return;
  const reason = `${plural(faultCount, 'row')} could not be read in full, and the export has nulls there. The first: ${firstFault}`;
  reportError(new AppError({ subject: 'Export', reason }));
}

async function* readView(
  table: OpenTable,
  view: View,
  signal: AbortSignal,
  encoder?: Lane,
): AsyncGenerator<Uint8Array> {
  const { ascending, order } = view;
  const needed = table.partitions.filter(
    ({ rowStart, rowEnd }) => !ascending || lowerBound(ascending, rowStart) < lowerBound(ascending, rowEnd),
  );
  if (table.remote) await confirmDownload('Exporting rows', scanByteCount(needed, view.columns), signal);
  // The export has a worker of its own, so the pool's idle ones give their memory back.
  pool.release();
  const lane = encoder ?? new Lane();
  let latest: ViewProgress = { readCount: 0, faultCount: 0 };
  const next = (stop: AbortSignal, onRead?: () => void) =>
    lane.run(jobs.next, null, { signal: stop, onUpdate: (progress) => ((latest = progress), onRead?.()) });
  try {
    await lane.run(jobs.open, { table: tableRef(table), view }, { signal });
    // The first row of a sorted view can be anywhere, so all are read before it comes.
    let packed = await (order
      ? track(
          'Putting rows in order',
          (job) => next(job.signal, () => job.progress({ share: latest.readCount / order.length })),
          signal,
        )
      : next(signal));
    while (packed) {
      yield packed;
      pool.release();
      packed = await next(signal);
    }
    reportFaults(latest);
  } finally {
    if (!encoder) lane.terminate();
    if (order) setTimeout(() => void sweepSpills(), SWEEP_DELAY_MS);
  }
}

function exportName(datasetName: string, { splits }: OpenTable): string {
  const base = datasetName
    .split('/')
    .at(-1)!
    .replace(/(\.(parquet|arrow|jsonl?|ndjson|csv|tsv|txt|eval|gz|zst))+$/i, '');
  return [base, ...(splits.length === 1 && splits[0] !== 'train' ? splits : []), 'rows'].join('-');
}

/** The rows of the view as it is now, in its order. `names` picks stored and derived columns; by default, the stored ones. */
export function rowsSource(names?: readonly string[]): ExportSource {
  const { dataset, table } = useDataset.getState();
  const { rowIds, ascending, complete } = useSelection.getState();
  if (!dataset || !table?.complete || !complete) {
    throw new AppError({ reason: 'The rows of the view are not all known yet.', advice: 'Wait until they are.' });
  }
  const picked = names && new Set(names);
  const view: View = {
    columns: table.columns.map(({ name }) => name).filter((name) => picked?.has(name) ?? true),
    derived: useDerived
      .getState()
      .columns.filter((column) => column.complete && picked?.has(column.name))
      .map(({ name, type, typeName, nullValue, values }) => ({
        name,
        type,
        typeName,
        nullValue,
        values: values.slice(),
      })),
    ascending,
    order: rowIds && rowIds !== ascending ? rowIds : undefined,
  };
  const rowCount = rowIds?.length ?? table.rowCount;
  return {
    name: exportName(dataset.name, table),
    label: plural(rowCount, 'row'),
    rowCount,
    batches: (signal, encoder) => readView(table, view, signal, encoder),
  };
}
