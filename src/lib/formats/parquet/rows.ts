import type { Data } from 'apache-arrow';
import { recycle } from '../../table/spare-bytes';
import type { Partition, ReadRowsOptions, RowBatch, ScanBatch, ScanOptions } from '../../table/types';
import { mapLimited } from '../concurrency';
import {
  assemble,
  blocksOf,
  COLUMNS_AT_ONCE,
  pick,
  type Picked,
  project,
  rowsByBlock,
  runsOf,
  scanPieces,
} from '../pieces';
import type { ChunkReader } from './chunk-reader';
import type { ParquetFile } from './file';

/** A sorted or filtered view asks for rows from all over the file. */
const ROW_GROUPS_AT_ONCE = 4;
const PIECES_AT_ONCE = 3;

export async function takeRows(
  file: ParquetFile,
  rowIds: readonly number[],
  { columns, signal }: ReadRowsOptions,
): Promise<RowBatch> {
  const { schema, positions } = project(file.schema, columns);

  async function takeColumn(reader: ChunkReader, rows: number[], firstId: number): Promise<Picked[]> {
    const runs = await runsOf(rows, (start) =>
      reader.pieceEnd(start, rows.at(-1)! + 1, file.sizes.takePieceBytes, signal),
    );
    return mapLimited(runs, PIECES_AT_ONCE, async (run) =>
      pick(await reader.read(run[0]!, run.at(-1)! + 1, signal), run, firstId),
    );
  }

  const groups = await mapLimited(
    rowsByBlock(file.footer.rowGroups, rowIds),
    ROW_GROUPS_AT_ONCE,
    async ([group, rows]) => {
      const readers = positions.map((position) => file.reader(group, position));
      const release = file.source.prefetch(
        readers.flatMap((reader) => reader.wholeRanges(rows[0]!, rows.at(-1)! + 1)),
        signal,
      );
      return mapLimited(readers, COLUMNS_AT_ONCE, (reader) => takeColumn(reader, rows, group.rowStart)).finally(
        release,
      );
    },
  );
  return assemble(schema, groups, rowIds);
}

export async function* scanRows(
  file: ParquetFile,
  partition: Partition,
  { columns, signal, skip, transient, dictionaries }: ScanOptions,
): AsyncGenerator<ScanBatch> {
  const { schema, positions } = project(file.schema, columns);
  const stretches = blocksOf(file.footer.rowGroups, partition)
    .filter(({ block }) => !skip?.(file.statistics(block)))
    .map((stretch) => ({ ...stretch, readers: positions.map((position) => file.reader(stretch.block, position)) }));
  const walked = stretches.flatMap(({ readers, start, end }) => readers.flatMap((one) => one.walkedRanges(start, end)));
  const releases = [file.source.prefetch(walked, signal)];
  /** By column, the piece that the caller may still be reading. */
  const latest = new Map<number, Data>();
  try {
    const ranges = await mapLimited(stretches, ROW_GROUPS_AT_ONCE, ({ readers, start, end }) =>
      mapLimited(readers, COLUMNS_AT_ONCE, (reader) => reader.byteRanges(start, end, signal)),
    );
    releases.push(file.source.prefetch(ranges.flat(2), signal));
    for (const stretch of stretches) {
      yield* scanPieces(schema, stretch, async (column, start) => {
        const reader = stretch.readers[column]!;
        if (latest.has(column)) recycle(latest.get(column)!);
        const end = await reader.pieceEnd(start, stretch.end, file.sizes.scanPieceBytes, signal);
        const piece = await reader.read(start, end, signal, dictionaries);
        if (transient) latest.set(column, piece.data);
        return piece;
      });
    }
    latest.forEach(recycle);
  } finally {
    for (const release of releases) release();
  }
}
