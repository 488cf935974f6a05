// Writes one file, in a worker of its own: `encode` runs until the end, while `feed` hands it batch after batch.
import type { RecordBatch } from 'apache-arrow';
import type { Bytes } from '../../lib/bytes/types';
import { encodeBatches } from '../../lib/export/encode';
import { featuresOf } from '../../lib/export/features';
import { unpackBatch } from '../../lib/export/ipc';
import type { EncodeOptions, Shard } from '../../lib/export/types';
import type { JobContext } from '../protocol';

export interface FileTotals extends Omit<Shard, 'blob'> {
  /** Numbers that the format cannot hold, and that were written as null. */
  nulledCount: number;
}

export interface FilePiece {
  bytes: Bytes;
  /** How many rows the writer has been given so far. */
  rowCount: number;
}

const inbox = new TransformStream<Uint8Array, Uint8Array>();
const writer = inbox.writable.getWriter();

export async function encode(options: EncodeOptions, { update }: JobContext<FilePiece>): Promise<FileTotals> {
  const totals: FileTotals = { rowCount: 0, arrowByteCount: 0, features: {}, nulledCount: 0 };
  async function* batches(): AsyncGenerator<RecordBatch> {
    const reader = inbox.readable.getReader();
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      const batch = unpackBatch(next.value);
      if (totals.rowCount === 0) totals.features = featuresOf(batch.schema);
      totals.rowCount += batch.numRows;
      totals.arrowByteCount += batch.data.byteLength;
      yield batch;
    }
  }
  for await (const bytes of encodeBatches(batches(), options, () => totals.nulledCount++))
    update({ bytes, rowCount: totals.rowCount }, [bytes.buffer]);
  return totals;
}

/** Takes a packed batch, or null after the last. It resolves when the encoder has asked for it. */
export function feed(packed: Uint8Array | null, _: JobContext): Promise<void> {
  return packed ? writer.write(packed) : writer.close();
}
