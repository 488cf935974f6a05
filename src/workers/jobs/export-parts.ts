// The parts of an export that each worker makes from a partition of its own.
import type { RecordBatch } from 'apache-arrow';
import type { Bytes } from '../../lib/bytes/types';
import { encodeBatches } from '../../lib/export/encode';
import { release } from '../../lib/bytes/release';
import { documentWriter, type IdBytes, type ShardDocuments } from '../../lib/export/token-ids';
import type { EncodeOptions } from '../../lib/export/types';
import { gatherRows } from '../../lib/table/gather';
import { columnsToRead } from '../../lib/text/text-plan';
import { openTokenizer } from '../../lib/tokenizer/open';
import type { JobContext } from '../protocol';
import { readTask, type ScanTask } from '../scan-task';
import type { Encoder } from './documents';

export interface EncodedPart {
  /** A whole Parquet file, or lines. */
  bytes: Bytes;
  rowCount: number;
  alteredCount: number;
  faultCount: number;
  firstFault?: string;
}

export async function rows(
  { task, input }: { task: ScanTask; input: { columns: string[]; options: EncodeOptions; firstRow: number } },
  { signal, transfer }: JobContext,
): Promise<EncodedPart> {
  const part: Omit<EncodedPart, 'bytes'> = { rowCount: 0, alteredCount: 0, faultCount: 0 };
  async function* batches(): AsyncGenerator<RecordBatch> {
    for await (const { batch, faults, selected } of readTask(task, {
      columns: input.columns,
      signal,
      transient: true,
    })) {
      const wanted = faults.length > 0 && selected && new Set(selected);
      const damaged = faults.filter(({ index }) => !wanted || wanted.has(index));
      part.faultCount += new Set(damaged.map(({ index }) => index)).size;
      part.firstFault ??= damaged[0]?.message;
      part.rowCount += selected?.length ?? batch.numRows;
      yield selected ? gatherRows(batch, selected) : batch;
    }
  }
  const options = { ...input.options, continues: task.partition.rowStart > input.firstRow };
  const pieces: Bytes[] = [];
  for await (const piece of encodeBatches(batches(), options, () => part.alteredCount++)) pieces.push(piece);
  const bytes = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const piece of pieces) {
    bytes.set(piece, offset);
    offset += piece.length;
    release(piece);
  }
  transfer(bytes.buffer);
  return { ...part, bytes };
}

export async function tokens(
  { task, input }: { task: ScanTask; input: Encoder & { endOfText: number; isBefore: boolean; idBytes: IdBytes } },
  { signal, transfer }: JobContext,
): Promise<ShardDocuments> {
  const writer = documentWriter(await openTokenizer(input.tokenizer), input.text, input);
  for await (const scanned of readTask(task, { columns: columnsToRead(input.text), signal, transient: true }))
    writer.add(scanned, scanned.selected);
  const documents = writer.finish();
  transfer(documents.ids.buffer);
  return documents;
}
