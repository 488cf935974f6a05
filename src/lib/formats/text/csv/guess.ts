// Every guess here is shown beside the table, where the user can change it.
import { DELIMITERS, type ReadOptions } from '../../../recipe/read-options';
import type { Head } from '../content/chunks';
import type { DirectEncoding } from '../content/encoding';
import { cellKind, isGrouped, type DecimalMark } from './cells';
import { filledCount, type Sample, type SampleRow, takeSample } from './sample';

const MAX_TITLE_ROWS = 20;

/** The sample in the dialect that makes the most regular table. */
export function guessDialect(head: Head, encoding: DirectEncoding, given: ReadOptions): Sample {
  const samples = (given.delimiter ? [given.delimiter] : DELIMITERS).map((delimiter) => {
    const read = (quoted: boolean, trim: boolean) => takeSample(head, encoding, { delimiter, quoted, trim });
    let sample = read(given.quoted ?? true, given.trim ?? false);
    if (given.trim === undefined && isPadded(sample)) sample = read(sample.dialect.quoted, true);
    if (given.quoted !== undefined || delimiter !== '\t' || sample.regularity === 1) return sample;
    // Many tab-separated files know no quoting, and a sentence may well begin with a quote.
    const literal = read(false, sample.dialect.trim);
    return literal.regularity > sample.regularity ? literal : sample;
  });
  const tables = samples.filter((sample) => sample.width > 1 && !isOneColumnOfProse(sample));
  if (tables.length > 0) return tables.reduce((best, sample) => (score(sample) > score(best) ? sample : best));
  // Rows that leave out their last fields can outnumber the whole ones.
  const ragged = samples.findLast(({ rows }) => (rows[0]?.fields.length ?? 0) > 1);
  return ragged ?? samples.findLast(({ rows }) => rows.every((row) => row.fields.length <= 1)) ?? samples.at(-1)!;
}

/** A delimiter that leaves quotes astray inside fields is cutting through quoted text. */
function score({ rows, regularity }: Sample): number {
  const astray = rows.filter(({ fields }) => fields.some((field) => field && /[,;\t|]"|"[,;\t|]/.test(field)));
  return regularity - (0.01 * astray.length) / rows.length;
}

const spaceFollows = ({ fields }: SampleRow): boolean =>
  fields.length > 1 && fields.slice(1).every((field) => field === null || field.startsWith(' '));

/** Even the header has a space after each delimiter. */
function isPadded({ rows, width }: Sample): boolean {
  const full = rows.filter((row) => row.fields.length >= width && filledCount(row) > 1);
  return full.length > 0 && full.every(spaceFollows);
}

/** A one-word header above sentences, whose commas are no delimiters. */
function isOneColumnOfProse({ rows, dialect }: Sample): boolean {
  return dialect.trim && /^\S+$/.test(rows[0]!.text) && rows[0]!.fields.length === 1 && !rows[0]!.beforeBlank;
}

/** Whether content alone, with no help from the file's name, says that this is a table. */
export function isEvidentTable(sample: Sample): boolean {
  const rows = sample.rows.slice(countTitleRows(sample));
  const regular = rows.filter((row) => row.fields.length === sample.width).length;
  if (sample.width < 2 || rows.length < 2 || sample.dialect.trim || regular < 0.95 * rows.length) return false;
  const isTabbed = sample.dialect.delimiter === '\t';
  const namesColumns = rows[0]!.fields.every((field) => !field || (field.length <= 64 && !field.startsWith(' ')));
  return rows.length > sample.rows.length / 2 && filledCount(rows[0]!) > 1 && (isTabbed || namesColumns);
}

/** The rows above the header: a report's title, a date, comments. A spreadsheet pads them with delimiters. */
export function countTitleRows({ rows, width }: Sample): number {
  if (width < 2) return 0;
  const isTitle = (row: SampleRow, index: number): boolean => {
    const [first, second] = row.fields;
    const filled = filledCount(row);
    if (row.fields.length === 1) return true;
    if (!first || row.fields.length === 0) return false;
    if (filled === 1) return width > 2 || row.beforeBlank || first.includes(' ');
    // Merged cells that name groups of columns, above a whole header that stands over numbers.
    const [below, data] = [rows[index + 1], rows[index + 2]];
    const hasNumber = ({ fields }: SampleRow) => fields.some((field) => /^-?\d/.test(field ?? ''));
    if (filled <= width / 2 && below && data && filledCount(below) === width && !hasNumber(below) && hasNumber(data))
      return true;
    const isSentence = spaceFollows(row) && !rows.slice(index + 1).every(spaceFollows);
    if (filled >= width) return isSentence && (row.beforeBlank || first.startsWith('#'));
    const isSetApart = row.beforeBlank && (row.fields.length < width || filled <= width / 2);
    return (
      isSentence ||
      isSetApart ||
      first.startsWith('# ') ||
      first.endsWith(':') ||
      (filled === 2 && /^\d+[-/.]\d/.test(second ?? ''))
    );
  };
  return Math.max(
    0,
    rows.slice(0, MAX_TITLE_ROWS).findIndex((row, index) => !isTitle(row, index)),
  );
}

/** Semicolons exist because of decimal commas. Elsewhere `8,20` is as likely to be a list of labels. */
export function guessDecimal({ rows, dialect }: Sample): DecimalMark {
  const cells = rows.flatMap((row) => row.fields).filter((cell) => cell !== null);
  const count = (pattern: RegExp) => cells.filter((cell) => pattern.test(cell)).length;
  const points = count(/^-?\d*\.\d+(?:e[+-]?\d+)?$/i);
  if (dialect.delimiter === ';') {
    // Three digits after the mark may be thousands, so they count for less.
    const clearPoints = points - count(/^-?[1-9]\d{0,2}\.\d{3}$/);
    const commas = count(/^-?\d[\d.\s]*,\d+$/);
    return clearPoints > commas || (points > 0 && commas === 0) ? '.' : ',';
  }
  const isFraction = count(/^(?:-\d+|0),\d+$|^\d+,(?:0\d?|\d{4,})$/) > 0;
  return isFraction && points === 0 && count(/^\d+(?:,\d+){2,}$/) === 0 ? ',' : '.';
}

/** `1,200` alone may be a list or a fraction. Only a number with both groups and a decimal mark settles it. */
export function guessThousands({ rows }: Sample, decimal: DecimalMark): boolean {
  return rows.some(({ fields }) => fields.some((cell) => cell?.includes(decimal) && isGrouped(cell, decimal)));
}

/** The first row is data only if it has a number above every column of numbers, and those are not counting or years. */
export function guessHeader([first, ...body]: SampleRow[], decimal: DecimalMark): boolean {
  if (!first || body.length === 0) return true;
  const isNumber = (cell: string) => ['integer', 'long', 'float'].includes(cellKind(cell, decimal));
  const aboveNumbers = first.fields.filter((_, column) => {
    const cells = body.map((row) => row.fields[column]).filter((cell) => typeof cell === 'string' && cell !== '');
    return cells.length > 0 && cells.every((cell) => isNumber(cell!));
  });
  if (aboveNumbers.length === 0 || !aboveNumbers.every((cell) => cell && isNumber(cell))) return true;
  const numbers = aboveNumbers.map(Number);
  const rises = numbers.length > 1 && numbers.every((number, index) => index === 0 || number > numbers[index - 1]!);
  const areYears = numbers.every((number) => Number.isInteger(number) && number >= 1900 && number <= 2100);
  return rises && (areYears || numbers.every((number, index) => number === index));
}
