import type { Table } from '../table/types';
import { columnsToRead, type TextPlan } from '../text/text-plan';
import type { Tokenizer } from '../tokenizer/types';
import type { IdsOf } from './collate';
import { rowEncoder, type RowEncoder } from './documents';
import type { SequenceLayout } from './batch';
import { takeCells } from './read-cells';

/** 32 MB of ids. Each row counts as some more, for the objects that hold it. */
const CACHED_TOKENS = 2 ** 23;
const ROW_OVERHEAD_TOKENS = 64;

const sizeOf = (documents: Uint32Array[]): number =>
  documents.reduce((sum, ids) => sum + ids.length, ROW_OVERHEAD_TOKENS);

/** The ids of the rows that were used last, so that dragging the length mostly reads and encodes nothing. */
export class DocumentCache {
  readonly #table: Table;
  readonly #columns: string[];
  readonly #encodeRow: RowEncoder;
  readonly #rows = new Map<number, Uint32Array[]>();
  #size = 0;

  constructor(table: Table, tokenizer: Tokenizer, plan: TextPlan) {
    this.#table = table;
    this.#columns = columnsToRead(plan);
    this.#encodeRow = rowEncoder(tokenizer, plan);
  }

  async idsFor(sequences: SequenceLayout[], signal?: AbortSignal): Promise<IdsOf> {
    const wanted = new Map<number, Uint32Array[] | undefined>();
    for (const { pieces } of sequences) for (const { rowId } of pieces) wanted.set(rowId, this.#rows.get(rowId));
    const missing = Array.from(wanted.keys())
      .filter((rowId) => !wanted.get(rowId))
      .sort((a, b) => a - b);
    const rows = missing.length > 0 ? await takeCells(this.#table, missing, this.#columns, signal) : [];
    for (const [at, cells] of rows.entries())
      wanted.set(
        missing[at]!,
        this.#encodeRow(cells).map(({ ids }) => ids),
      );
    for (const [rowId, documents] of wanted) this.#remember(rowId, documents!);
    for (const [rowId, documents] of this.#rows) {
      if (this.#size <= CACHED_TOKENS || this.#rows.size === 1) break;
      this.#rows.delete(rowId);
      this.#size -= sizeOf(documents);
    }
    return ({ rowId, part }) => wanted.get(rowId)![part]!;
  }

  #remember(rowId: number, documents: Uint32Array[]): void {
    if (!this.#rows.delete(rowId)) this.#size += sizeOf(documents);
    this.#rows.set(rowId, documents);
  }
}
