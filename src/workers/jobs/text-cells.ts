// For the data worker, which has the rows on screen at hand but must never run a template. It loads no tokenizer.
import { MAX_DRAWN_ROW_BYTES } from '../../lib/sequences/limits';
import { takeCells } from '../../lib/sequences/read-cells';
import type { RowCells } from '../../lib/sequences/row-text';
import type { Shapes } from '../../lib/text/rows/recognise';
import { sampleShapes } from '../../lib/text/rows/shapes';
import { columnsToRead, type TextPlan } from '../../lib/text/text-plan';
import type { JobContext } from '../protocol';
import { tableOf, type TableRef } from '../scan-task';

export async function readCells(
  { table, rowIds, text }: { table: TableRef; rowIds: number[]; text: TextPlan },
  { signal }: JobContext,
): Promise<RowCells[]> {
  return takeCells(await tableOf(table), rowIds, columnsToRead(text), signal, MAX_DRAWN_ROW_BYTES);
}

export async function shapes(table: TableRef, { signal }: JobContext): Promise<Shapes> {
  return sampleShapes(await tableOf(table), signal);
}
