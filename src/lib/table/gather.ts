import { makeData, RecordBatch, Struct, type Data, type Schema } from 'apache-arrow';
import { copyRuns, toRuns } from './copy-runs';

/** A batch of `rowCount` rows, from one array for each field of the schema. */
export function batchOf(schema: Schema, children: Data[], rowCount: number): RecordBatch {
  const data = makeData({ type: new Struct(schema.fields), length: rowCount, nullCount: 0, children });
  if (!schema.fields.every((_, at) => children[at]?.length === rowCount)) return new RecordBatch(schema, data);
  // The constructor evens the lengths, and copies the schema in a time that grows with the square of its width.
  return Object.assign(new RecordBatch({}), { schema, data });
}

/** A compact copy of the rows at these positions, in the order given. A position may repeat. */
export function gatherRows(batch: RecordBatch, indices: ArrayLike<number>): RecordBatch {
  const runs = toRuns(indices);
  const children = batch.data.children.map((data) => copyRuns(data.type, [{ data, runs }]));
  return batchOf(batch.schema, children, indices.length);
}

/** The batches' rows, end to end. Each batch has the columns of `schema`, in its order and of its types. */
export function concatBatches(schema: Schema, batches: readonly RecordBatch[]): RecordBatch {
  const filled = batches.filter((batch) => batch.numRows > 0);
  const children = schema.fields.map((field, column) => {
    if (filled.length === 1) return filled[0]!.data.children[column]!;
    const parts = filled.map((batch) => ({ data: batch.data.children[column]!, runs: [0, batch.numRows] }));
    return copyRuns(field.type, parts);
  });
  const rowCount = filled.reduce((sum, batch) => sum + batch.numRows, 0);
  return batchOf(schema, children, rowCount);
}
