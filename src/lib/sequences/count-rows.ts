import type { ScanBatch } from '../table/types';
import { columnsToRead, type TextPlan } from '../text/text-plan';
import type { Tokenizer } from '../tokenizer/types';
import { stencilledChats } from './count-chats';
import { addPlainRows } from './count-plain';
import { rowEncoder } from './documents';
import { compareWithFile } from './file-ids';
import { cellsReader } from './read-cells';
import type { Marks } from './rules';
import type { TokenScan } from './scan';
import { ScanBuilder } from './scan-builder';

export interface RowCounter {
  add: (rows: ScanBatch) => void;
  finish: () => TokenScan;
}

interface CountOptions {
  /** The tokenizer as its file is written, if every row is to be compared with that. */
  file?: Tokenizer;
  /** Called often where rows are slow, as a sign of life. */
  onRow?: () => void;
}

/** Scans consecutive batches. */
export function rowCounter(
  tokenizer: Tokenizer,
  plan: TextPlan,
  marks: Marks,
  { file, onRow }: CountOptions = {},
): RowCounter {
  const builder = new ScanBuilder(tokenizer, plan, marks);
  const encodeRow = rowEncoder(tokenizer, plan, { transient: true });
  const openStencilled = file ? undefined : stencilledChats(tokenizer, plan);
  return {
    add(rows) {
      if (plan.format === 'columns' && plan.separator === undefined && !file)
        return addPlainRows(builder, tokenizer, rows, plan.columns);
      const readCells = cellsReader(rows, columnsToRead(plan));
      const stencilled = openStencilled?.(rows.batch, readCells);
      for (let row = 0; row < rows.batch.numRows; row++) {
        const usual = stencilled?.(row);
        for (const document of usual ? [usual] : encodeRow(readCells(row))) {
          if (file) compareWithFile(document, tokenizer, file);
          builder.add(rows.rowStart + row, document);
        }
        onRow?.();
      }
    },
    finish: () => builder.finish(),
  };
}
