import { type Kind, widenAll } from '../lib/evals/kinds';
import { lowerBound } from '../lib/search-sorted';
import { pool } from '../workers/pool';
import { useDataset } from './dataset';
import { evalJobs } from './evals';
import { type ExportSource, inOrder } from './export';
import { rowsSource } from './export-rows';
import { scanTable } from './scan';
import { useSelection } from './selection';
import { type OpenTable, tableRef } from './table';

/** The view's rows in lots of about a partition's size, whatever their order. There is at least one lot. */
function* lots({ partitions, rowCount }: OpenTable, rowIds: Uint32Array | null): Generator<number[]> {
  const ends = Uint32Array.from(partitions, ({ rowEnd }) => rowEnd);
  let lot: number[] = [];
  let share = 0;
  for (let position = 0; position < (rowIds?.length ?? rowCount); position++) {
    if (share >= 1) {
      yield lot;
      [lot, share] = [[], 0];
    }
    const rowId = rowIds?.[position] ?? position;
    const { rowStart, rowEnd } = partitions[lowerBound(ends, rowId + 1)]!;
    lot.push(rowId);
    share += 1 / (rowEnd - rowStart);
  }
  yield lot;
}

/** The rows of the view, in its order, in the shape of the `eval` loader of `datasets`. */
export function flatExportSource(): ExportSource {
  const { name, label, rowCount } = rowsSource();
  const table = useDataset.getState().table!;
  const { rowIds, ascending } = useSelection.getState();
  return {
    name: name.replace(/rows$/, 'flat'),
    label,
    rowCount,
    async *batches(signal) {
      const fields = new Map<string, Kind>([
        ['id', 'null'],
        ['epoch', 'integer'],
      ]);
      await scanTable({
        table,
        label: 'Finding every field',
        job: evalJobs.flatFields,
        input: null,
        rowIds: ascending,
        signal,
        ordered: true,
        onResult: (more) => widenAll(fields, more),
      });
      yield* inOrder(lots(table, rowIds), (lot) =>
        pool.run(evalJobs.flatRows, { table: tableRef(table), rowIds: lot, fields }, { signal }),
      );
    },
  };
}
