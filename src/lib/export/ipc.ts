// Batches cross between workers as Arrow IPC streams, each of which is one transferable buffer.
import { DataType, Dictionary, RecordBatchReader, RecordBatchStreamWriter, type RecordBatch } from 'apache-arrow';
import type { Bytes } from '../bytes/types';
import { copyRuns } from '../table/copy-runs';
import { batchOf, concatBatches } from '../table/gather';
import { rewriteLeaves } from './rewrite';

export function packBatch(batch: RecordBatch): Bytes {
  // Arrow's writer misplaces the values of some sliced arrays, and confuses dictionaries that were read with one id.
  const children = batch.data.children.map((data) => copyRuns(data.type, [{ data, runs: [0, batch.numRows] }]));
  let nextId = 0;
  const compact = rewriteLeaves(batchOf(batch.schema, children, batch.numRows), (data) => {
    const { type } = data;
    return DataType.isDictionary(type)
      ? data.clone(new Dictionary(type.dictionary, type.indices, nextId++, type.isOrdered))
      : data;
  });
  return RecordBatchStreamWriter.writeAll([compact]).toUint8Array(true) as Bytes;
}

export function unpackBatch(bytes: Uint8Array): RecordBatch {
  const reader = RecordBatchReader.from(bytes).open();
  return concatBatches(reader.schema, reader.readAll());
}
