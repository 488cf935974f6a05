// The peer, run in a Chromium worker: hyparquet decodes a row group's strings, and `String.includes` searches them.
import { parquetMetadataAsync, parquetRead } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';

export interface PeerShare {
  needle: string;
  /** This worker takes every `workerCount`th row group, from `worker`. */
  worker: number;
  workerCount: number;
}

export interface PeerResult {
  matchCount: number;
  startMs: number;
  endMs: number;
}

export async function search({ needle, worker, workerCount }: PeerShare, [blob]: File[]): Promise<PeerResult> {
  const startMs = Date.now();
  const file = {
    byteLength: blob!.size,
    slice: (start: number, end?: number) => blob!.slice(start, end).arrayBuffer(),
  };
  const metadata = await parquetMetadataAsync(file);
  let [rowStart, matchCount] = [0, 0];
  const onChunk = ({ columnData }: { columnData: ArrayLike<unknown> }) => {
    for (let row = 0; row < columnData.length; row++) if ((columnData[row] as string).includes(needle)) matchCount++;
  };
  for (const [index, group] of metadata.row_groups.entries()) {
    const rowEnd = rowStart + Number(group.num_rows);
    if (index % workerCount === worker)
      await parquetRead({ file, metadata, compressors, columns: ['text'], rowStart, rowEnd, onChunk });
    rowStart = rowEnd;
  }
  return { matchCount, startMs, endMs: Date.now() };
}
