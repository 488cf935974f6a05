import type { RecordBatch } from 'apache-arrow';
import type { Bytes } from '../bytes/types';
import { formatFloat, stringifyJson, toBase64 } from '../json/stringify';
import { describeColumns } from '../table/columns';
import { columnReader, jsonValueReader } from '../table/read-values';
import type { Value, ValueType } from '../table/value';
import { parseLeniently } from '../query/field';
import { encodeUtf8 } from '../text/text-batch';

/** Lines are joined and encoded about this many characters at a time. */
const PIECE_LENGTH = 2 ** 19;
/** What makes a spreadsheet run a cell. It skips a leading tab or carriage return. */
const FORMULA_START = /^[=+\-@\t\r]/;
const NEEDS_QUOTES = /[",\r\n]|^[\s\uFEFF]|\s$|^$/;

function* encodeLines(rowCount: number, lineAt: (row: number) => string): Generator<Bytes> {
  let piece = '';
  for (let row = 0; row < rowCount; row++) {
    piece += `${lineAt(row)}\n`;
    if (piece.length < PIECE_LENGTH && row < rowCount - 1) continue;
    yield encodeUtf8(piece);
    piece = '';
  }
}

/** Reads cells as the content of JSON: a column of JSON text gives the values that it spells. */
function jsonReader(batch: RecordBatch, column: number, type: ValueType): (row: number) => Value {
  const field = batch.schema.fields[column]!;
  if (type.kind !== 'json') return jsonValueReader(batch.data.children[column]!, field);
  const read = columnReader(batch, field.name);
  return (row) => {
    const text = read(row);
    return typeof text === 'string' ? parseLeniently(text) : text;
  };
}

function nullNonFinite(value: Value, onNulled: () => void): Value {
  if (Array.isArray(value)) return value.map((item) => nullNonFinite(item, onNulled));
  if (value instanceof Map) return new Map(Array.from(value, ([key, item]) => [key, nullNonFinite(item, onNulled)]));
  if (typeof value !== 'number' || Number.isFinite(value)) return value;
  onNulled();
  return null;
}

/** With `onNulled`, NaN and the infinities become null, and each is reported. */
export async function* encodeJsonLines(
  batches: AsyncIterable<RecordBatch>,
  onNulled?: () => void,
): AsyncGenerator<Bytes> {
  for await (const batch of batches) {
    const members = describeColumns(batch.schema).map(({ name, type }, column) => {
      const [key, read] = [JSON.stringify(name), jsonReader(batch, column, type)];
      return (row: number) => `${key}:${stringifyJson(onNulled ? nullNonFinite(read(row), onNulled) : read(row))}`;
    });
    yield* encodeLines(batch.numRows, (row) => `{${members.map((member) => member(row)).join(',')}}`);
  }
}

function csvText(text: string, exact: boolean): string {
  const safe = !exact && FORMULA_START.test(text) ? `'${text}` : text;
  return NEEDS_QUOTES.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

function csvCell(value: Value, type: ValueType, exact: boolean): string {
  if (value === null) return '';
  if (typeof value === 'number') return formatFloat(value);
  if (typeof value === 'string') return type.kind === 'decimal' ? value : csvText(value, exact);
  if (value instanceof Uint8Array) return csvText(toBase64(value), exact);
  return typeof value === 'object' ? csvText(stringifyJson(value), exact) : String(value);
}

/** A null is an empty cell, and an empty string is `""`. Unless `exact`, text that looks like a formula gets a `'`. */
export async function* encodeCsv(batches: AsyncIterable<RecordBatch>, exact: boolean): AsyncGenerator<Bytes> {
  let wroteHeader = false;
  for await (const batch of batches) {
    const columns = describeColumns(batch.schema);
    if (!wroteHeader) yield* encodeLines(1, () => columns.map(({ name }) => csvText(name, exact)).join(','));
    wroteHeader = true;
    const cells = columns.map(({ type }, column) => {
      const read = jsonReader(batch, column, type);
      return (row: number) => csvCell(read(row), type, exact);
    });
    // Readers skip an empty line, which would lose the row of a lone null.
    yield* encodeLines(batch.numRows, (row) => cells.map((cell) => cell(row)).join(',') || '""');
  }
}
