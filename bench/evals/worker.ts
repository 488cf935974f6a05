import { blobSource } from '../../src/lib/bytes/blob';
import { openEvalLog } from '../../src/lib/formats/eval/open';
import { positionsBetween } from '../../src/lib/formats/eval/log';

/** About what the grid asks for at first. */
const FIRST_ROWS = 60;

export interface Opening {
  /** Shares of the file. */
  firstRowsShare: number;
  indexedShare: number;
}

export async function open(_: unknown, [file]: File[]): Promise<Opening> {
  const source = blobSource(file!.name, file!);
  let readBytes = 0;
  const table = await openEvalLog({
    ...source,
    async read(start, end) {
      const bytes = await source.read(start, end);
      readBytes += bytes.length;
      return bytes;
    },
  });
  await table.take(positionsBetween(0, FIRST_ROWS));
  const firstRowsShare = readBytes / source.size;
  await table.index();
  return { firstRowsShare, indexedShare: readBytes / source.size };
}

export interface Scan {
  rowCount: number;
  seconds: number;
}

/** Opens the log and reads every column of every row, in this one worker. */
export async function scan(_: unknown, [file]: File[]): Promise<Scan> {
  const startMs = performance.now();
  const table = await openEvalLog(blobSource(file!.name, file!));
  await table.index();
  let rowCount = 0;
  for (const partition of table.partitions()) {
    for await (const { batch, faults } of table.scan(partition)) rowCount += batch.numRows - faults.length;
  }
  return { rowCount, seconds: (performance.now() - startMs) / 1000 };
}
