import type { ScanBatch } from '../table/types';
import { columnsToRead, type TextPlan } from '../text/text-plan';
import type { Tokenizer } from '../tokenizer/types';
import { StencilledChats } from './count-chats';
import { addPlainRows } from './count-plain';
import { rowEncoder } from './documents';
import { compareWithFile } from './file-ids';
import { cellsReader, faultsOf } from './read-cells';
import type { RowCells } from './row-text';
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
  const stencilled = file ? undefined : StencilledChats.of(tokenizer, plan);

  function addRow(rowId: number, cells: RowCells): void {
    for (const document of encodeRow(cells)) {
      if (file) compareWithFile(document, tokenizer, file);
      builder.add(rowId, document);
    }
    onRow?.();
  }

  return {
    add(rows) {
      if (plan.format === 'columns' && plan.separator === undefined && !file)
        return addPlainRows(builder, tokenizer, rows, plan.columns);
      const readCells = cellsReader(rows, columnsToRead(plan));
      const messages = stencilled?.messagesIn(rows.batch);
      const faults = faultsOf(rows, columnsToRead(plan));
      for (let row = 0; row < rows.batch.numRows; row++) {
        const usual = messages && !faults.has(row) && stencilled!.encode(messages, row, readCells);
        if (usual) builder.add(rows.rowStart + row, usual);
        else addRow(rows.rowStart + row, readCells(row));
      }
    },
    finish: () => builder.finish(),
  };
}
