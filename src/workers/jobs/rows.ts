import type { CellPreview } from '../../lib/cells/preview';
import { previewRows, rowFields, rowText, type RowField } from '../../lib/cells/rows';
import type { Query } from '../../lib/recipe/query';
import { cellReader } from '../../lib/text/cells';
import { valueTexts } from '../../lib/text/conversation';
import { clipTexts } from '../../lib/table/clip-texts';
import type { JobContext } from '../protocol';
import { tableOf, type TableRef } from '../scan-task';

export interface RowsInput {
  table: TableRef;
  rowIds: readonly number[];
  columns?: readonly string[];
  /** Whose matches to mark. */
  query?: Query;
  /** For rows of several lines. */
  tall?: boolean;
  /** About what the largest of them holds. */
  rowBytes?: number;
}

/** Larger rows are previewed a few at a time. */
const TAKEN_BYTES = 2 ** 25;

async function take({ table, rowIds, columns }: RowsInput, signal: AbortSignal) {
  return (await tableOf(table)).take(rowIds, { columns, signal });
}

/** A search looks at all of a text. */
async function takeToShow(input: RowsInput, signal: AbortSignal) {
  const rows = await take(input, signal);
  return input.query?.search ? rows : { ...rows, batch: clipTexts(rows.batch) };
}

export async function previews(
  input: RowsInput,
  { signal, update }: JobContext<'matching'>,
): Promise<Map<string, CellPreview[]>> {
  const { rowIds, rowBytes = 0 } = input;
  const step = Math.ceil(TAKEN_BYTES / rowBytes);
  const found = new Map<string, CellPreview[]>();
  for (let start = 0; start === 0 || start < rowIds.length; start += step) {
    const rows = await takeToShow({ ...input, rowIds: rowIds.slice(start, start + step) }, signal);
    if (start + step >= rowIds.length) update('matching');
    for (const [name, cells] of previewRows(rows, input.query, input.tall))
      found.set(name, [...(found.get(name) ?? []), ...cells]);
  }
  return found;
}

export async function fields(input: RowsInput, { signal, update }: JobContext<'matching'>): Promise<RowField[]> {
  const rows = await takeToShow(input, signal);
  update('matching');
  return rowFields(rows, input.query);
}

export async function text(input: RowsInput, { signal }: JobContext): Promise<Blob> {
  return new Blob([rowText(await take(input, signal), input.columns?.[0])], { type: 'text/plain' });
}

export async function texts(input: RowsInput, { signal }: JobContext): Promise<string> {
  const { batch } = await take(input, signal);
  return batch.schema.fields.flatMap(({ name }) => valueTexts(cellReader(batch, name)(0))).join('\n');
}
