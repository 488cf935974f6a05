import { NO_TEXT } from '../../lib/sequences/flags';
import { MAX_DRAWN_ROW_BYTES } from '../../lib/sequences/limits';
import { rowCountOf, type TokenScan } from '../../lib/sequences/scan';
import { documentsPerRow } from '../../lib/text/text-plan';
import { TOKENIZER_WATCHDOG } from '../core/workers';
import { counts } from '../sequences/counts';
import { cellJobs, documentJobs, draftSetup, needSetup, rowShapes, textKeyOf } from '../sequences/setup';
import { tableRef } from '../work';
import { freeColumnName, type ColumnSource, type ComputedColumn } from './column';

const NULL_COUNT = -1;
const NOT_COUNTED = -2;

/** Which of a row's documents a column adds up: `[first, end)`. */
type Documents = [first: number, end: number];

function sum([first, end]: Documents, perRow: number, countOf: (document: number) => number): number {
  let total = 0;
  for (let document = first; document < Math.min(end, perRow); document++) {
    const count = countOf(document);
    if (count === NULL_COUNT) return NULL_COUNT;
    total += count;
  }
  return total;
}

function fill(values: Int32Array, rowStart: number, scan: TokenScan, documents: Documents): Int32Array {
  let base = 0;
  const countOf = (document: number) =>
    scan.flags[base + document]! & NO_TEXT ? NULL_COUNT : scan.counts[base + document]!;
  const end = rowStart + rowCountOf(scan);
  for (let row = rowStart; row < end; row++, base += scan.documentsPerRow)
    values[row] = sum(documents, scan.documentsPerRow, countOf);
  return values;
}

/** `tokens`, and for pairs the two columns that it is the sum of. */
export const tokenColumns: ColumnSource = (scope) => {
  const draft = draftSetup(scope);
  if (!draft) return [];
  const { table } = scope;
  const { eosToken, startToken, endToken } = draft.settings;
  // Reading one for the screen would take as long as the count does, and as much memory again.
  const hasHugeRows = [table, ...table.partitions].some(({ rowBytes = 0 }) => rowBytes > MAX_DRAWN_ROW_BYTES);
  const column = (name: string, documents: Documents): ComputedColumn => ({
    name: freeColumnName(table, name),
    type: { kind: 'integer' },
    typeName: 'int32',
    nullValue: NULL_COUNT,
    visibility: 'shown',
    values: {
      // The named tokens change no count, but a running count is theirs.
      key: [name, textKeyOf(scope), eosToken, startToken, endToken],
      async run(context) {
        let values: Int32Array | undefined;
        let filledCount = 0;
        const { scan } = await context.need(counts(await needSetup(context, scope)), ({ parts, rowCount }) => {
          const known = (values ??= new Int32Array(rowCount).fill(NOT_COUNTED));
          for (const part of parts.slice(filledCount)) fill(known, part.rowStart, part.scan, documents);
          filledCount = parts.length;
          context.partial({ values: known, isKnown: (rowId) => (known[rowId] ?? NOT_COUNTED) !== NOT_COUNTED });
        });
        return fill(values ?? new Int32Array(rowCountOf(scan)), 0, scan, documents);
      },
    },
    ahead: hasHugeRows
      ? undefined
      : (rowIds) => ({
          key: [`${name} ahead`, textKeyOf(scope), rowIds],
          keep: 'never',
          async run({ workers, signal, need }) {
            const { text, encoder } = draftSetup(scope, await need(rowShapes(table))) ?? draft;
            const rows = await workers.data.run(
              cellJobs.readCells,
              { table: tableRef(table), rowIds: [...rowIds], text },
              { signal },
            );
            const options = { signal, watchdog: TOKENIZER_WATCHDOG };
            const counted = await workers.tokenizer.run(documentJobs.countCells, { ...encoder, rows }, options);
            return counted.map((row) => sum(documents, row.length, (document) => row[document]!));
          },
        }),
  });
  const sides =
    documentsPerRow(draft.text) === 2 ? [column('chosen_tokens', [0, 1]), column('rejected_tokens', [1, 2])] : [];
  return [column('tokens', [0, Infinity]), ...sides];
};
