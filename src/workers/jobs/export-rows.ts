// A cursor over a view, outside the pool. It reads only when asked, so a slow disk or upload bounds the memory.
import type { RecordBatch } from 'apache-arrow';
import type { Bytes } from '../../lib/bytes/types';
import { packBatch } from '../../lib/export/ipc';
import { release } from '../../lib/export/release';
import { viewBatches, type View, type ViewProgress } from '../../lib/export/view-batches';
import { copyToSpare } from '../../lib/table/spare-bytes';
import type { JobContext } from '../protocol';
import { tableOf, type TableRef } from '../scan-task';

let cursor: AsyncGenerator<RecordBatch> | undefined;
let report: ((progress: ViewProgress) => void) | undefined;

export async function open({ table, view }: { table: TableRef; view: View }): Promise<void> {
  cursor = viewBatches(await tableOf(table), view, { onProgress: (progress) => report?.(progress) });
}

/** The next batch, packed, or undefined after the last. */
export async function next(_: null, { update, transfer }: JobContext<ViewProgress>): Promise<Bytes | undefined> {
  report = update;
  const { done, value } = await cursor!.next();
  if (done) return undefined;
  // The encoder usually runs in this worker too, and hands the buffer back.
  const fresh = packBatch(value);
  const packed = copyToSpare(fresh);
  release(fresh);
  transfer(packed.buffer);
  return packed;
}
