// A cursor over a view, outside the pool. It reads only when asked, so a slow disk or upload bounds the memory.
import type { RecordBatch } from 'apache-arrow';
import type { Bytes } from '../../lib/bytes/types';
import { packBatch } from '../../lib/export/ipc';
import { viewBatches, type View, type ViewProgress } from '../../lib/export/view-batches';
import type { JobContext } from '../protocol';
import { tableOf, type TableRef } from '../scan-task';

let cursor: AsyncGenerator<RecordBatch> | undefined;
let report: ((progress: ViewProgress) => void) | undefined;

export async function open({ table, view }: { table: TableRef; view: View }): Promise<void> {
  cursor = viewBatches(await tableOf(table), view, { transient: true, onProgress: (progress) => report?.(progress) });
}

/** The next batch, packed, or undefined after the last. */
export async function next(_: null, { update, transfer }: JobContext<ViewProgress>): Promise<Bytes | undefined> {
  report = update;
  const { done, value } = await cursor!.next();
  if (done) return undefined;
  const packed = packBatch(value);
  transfer(packed.buffer);
  return packed;
}
