import { NO_TEXT } from '../lib/sequences/flags';
import { rowCountOf, type TokenScan } from '../lib/sequences/scan';
import { documentsPerRow } from '../lib/text/text-plan';
import { freeColumnName, putDerived, removeDerived } from './derived';
import { useVisibleRows } from './rows';
import { tokenJobs, type Setup } from './sequences-setup';
import { dataLane, tableRef } from './table';
import { TOKENIZER_WATCHDOG, tokenizerLane } from './tokenizer';

const NULL_COUNT = -1;
const NOT_COUNTED = -2;

/** The grid's `tokens` column, and for pairs the two columns that it is the sum of. */
export class TokenColumns {
  readonly textKey: string;
  readonly #names: string[];
  #values: Int32Array[];
  #complete = false;
  #counting = false;

  constructor({ text, textKey }: Setup) {
    this.textKey = textKey;
    this.#names = ['tokens', ...(documentsPerRow(text) === 2 ? ['chosen_tokens', 'rejected_tokens'] : [])].map(
      freeColumnName,
    );
    this.#values = this.#names.map(() => new Int32Array());
  }

  /** Shows what is known so far. A table that is still being indexed may have grown. */
  publish(rowCount: number, complete = this.#complete): void {
    this.#complete = complete;
    this.#grow(rowCount);
    for (const [at, name] of this.#names.entries()) {
      const values = this.#values[at]!;
      const isKnown = (rowId: number) => (values[rowId] ?? NOT_COUNTED) !== NOT_COUNTED;
      const key = `${name}:${this.textKey}`;
      putDerived({
        name,
        key,
        type: { kind: 'integer' },
        typeName: 'int32',
        values,
        nullValue: NULL_COUNT,
        complete,
        isKnown,
      });
    }
  }

  remove(): void {
    for (const name of this.#names) removeDerived(name);
  }

  fill(scan: TokenScan, rowStart: number): void {
    const { counts, flags, documentsPerRow: perRow } = scan;
    this.#grow(rowStart + rowCountOf(scan));
    for (let document = 0; document < counts.length; document++) {
      this.#set(
        rowStart + Math.floor(document / perRow),
        document % perRow,
        flags[document]! & NO_TEXT ? NULL_COUNT : counts[document]!,
      );
    }
  }

  /** Counts the rows on screen ahead of the scan, which may be far from them, or waiting for the user's word. */
  async countVisible(current: () => Setup | undefined): Promise<void> {
    const setup = current();
    const isWanted = (rowId: number) =>
      rowId < (setup?.table.rowCount ?? 0) && (this.#values[0]![rowId] ?? NOT_COUNTED) === NOT_COUNTED;
    const rowIds = useVisibleRows.getState().rowIds.filter(isWanted);
    if (this.#counting || setup?.textKey !== this.textKey || rowIds.length === 0) return;
    this.#counting = true;
    try {
      const rows = await dataLane.run(tokenJobs.readCells, { table: tableRef(setup.table), rowIds, text: setup.text });
      const counts = await tokenizerLane.run(
        tokenJobs.countCells,
        { ...setup.encoder, rows },
        { watchdog: TOKENIZER_WATCHDOG },
      );
      const now = current();
      if (now?.textKey !== this.textKey) return;
      this.#grow(now.table.rowCount);
      for (const [at, rowId] of rowIds.entries())
        for (const [part, count] of counts[at]!.entries()) this.#set(rowId, part, count);
      this.publish(now.table.rowCount);
    } catch {
      // The scan meets the same fault, and reports it.
      return;
    } finally {
      this.#counting = false;
    }
    // The grid may have scrolled meanwhile.
    await this.countVisible(current);
  }

  #set(rowId: number, part: number, count: number): void {
    const total = this.#values[0]!;
    total[rowId] = part === 0 || count === NULL_COUNT ? count : total[rowId]! + count;
    if (this.#values.length > 1) this.#values[part + 1]![rowId] = count;
  }

  #grow(rowCount: number): void {
    if (this.#values[0]!.length >= rowCount) return;
    this.#values = this.#values.map((values) => {
      const grown = new Int32Array(rowCount).fill(NOT_COUNTED, values.length);
      grown.set(values);
      return grown;
    });
  }
}
