import { AppError } from '../../errors';
import { parseJson } from '../../json/parse';
import type { ReadOptions } from '../../recipe/read-options';
import { decodeUtf8 } from '../../text/text-batch';
import { skipWhiteSpace } from './bytes';
import type { Head } from './content/chunks';
import type { DirectEncoding } from './content/encoding';
import { guessDialect, isEvidentTable } from './csv/guess';
import { OPEN_ARRAY, UNFINISHED, valueEnd } from './json/scan';
import { splitLines } from './lines';

type Format = NonNullable<ReadOptions['format']>;

const SAMPLE_BYTES = 4096;
const SAMPLE_LINES = 20;
/** What people hope will open, by how it begins when read as Latin-1. */
const OTHER_KINDS: [RegExp, string, string][] = [
  [
    /^(?:PAR1|ARROW1)[^\t\n\r -\xff]/,
    'a compressed Parquet or Arrow file',
    'Decompress it first: those formats are read by range.',
  ],
  [/^[^]{257}ustar(?:[^ -\xff]00|  [^ -\xff])/, 'a tar archive', 'Unpack it, and open the folder.'],
  [
    /^BZh\d1AY|^\xfd7zXZ|^7z\xbc\xaf|^Rar![^\t\n\r -\xff]/,
    'compressed with something other than gzip or zstd',
    'Decompress it first.',
  ],
  [/^\xd0\xcf.\xe0/, 'an Office document', 'Save it as CSV.'],
  [/^%PDF-\d/, 'a PDF document', 'Extract its text first.'],
  [/^\x89PNG|^\xff\xd8\xff|^GIF8[79]a[^]{0,8}[^\t\n\r -~]/, 'an image', 'Open a dataset that holds it instead.'],
  [/^SQLite format 3[^\t\n\r -\xff]/, 'an SQLite database', 'Export a table as CSV or Parquet.'],
];
/** An object with a key, or an array whose first item is followed by a comma or the end. `[INFO] …` is neither. */
const JSON_START = /^(?:\{\s*["}]|\[\s*(?:[[{"\]]|(?:-?[\d.eE+-]+|true|false|null|NaN)\s*[,\]]))/;

export function refuseOtherKinds(head: Uint8Array): void {
  const start = String.fromCharCode(...head.subarray(0, 300));
  const [, kind, advice] = OTHER_KINDS.find(([pattern]) => pattern.test(start)) ?? [];
  if (kind) throw new AppError({ reason: `This file is ${kind}.`, advice, code: 'unknown-format' });
}

export function refuseBinary(head: Uint8Array): void {
  const sample = head.subarray(0, SAMPLE_BYTES);
  // Text has tabs, line ends, form feeds and the escapes of coloured logs, and at most a stray one of the other controls.
  const controls = sample.filter((byte) => byte < 0x09 || (byte > 0x0d && byte < 0x1a)).length;
  if (controls <= Math.max(1, sample.length / 50)) return;
  throw new AppError({
    reason: 'This is a binary file of a kind that Batchglass does not read.',
    advice: 'Open Parquet, Arrow, JSON Lines, JSON, CSV, plain text or an Inspect log.',
    code: 'unknown-format',
  });
}

function formatByName(name: string): Format | undefined {
  const extension = /\.(\w+)(?:\.(?:gz|gzip|zst|zstd))?(?:[?#].*)?$/i.exec(name)?.[1]?.toLowerCase() ?? '';
  if (['jsonl', 'ndjson', 'ldjson'].includes(extension)) return 'jsonl';
  if (['csv', 'tsv', 'tab', 'psv'].includes(extension)) return 'csv';
  return extension === 'json' ? 'json' : undefined;
}

/** Content decides. The name only settles what content leaves open, such as a table of one column. */
export function guessFormat(name: string, head: Head, encoding: DirectEncoding): Format {
  const named = formatByName(name);
  const json = guessJsonFormat(head, named);
  if (json) return json;
  if (named === 'csv' || isEvidentTable(guessDialect(head, encoding, {}))) return 'csv';
  return named ?? 'text';
}

function guessJsonFormat({ bytes, isWhole }: Head, named: Format | undefined): Format | undefined {
  const { bounds } = splitLines(bytes, isWhole, 'skip');
  const lines: string[] = [];
  for (let index = 0; index < bounds.length && lines.length < SAMPLE_LINES; index += 2) {
    lines.push(decodeUtf8(bytes.subarray(bounds[index], bounds[index + 1])));
  }
  const isRecord = lines.map((line) => /^\s*[[{]/.test(line) && isJson(line));
  const start = skipWhiteSpace(bytes, 0);
  if (!JSON_START.test(decodeUtf8(bytes.subarray(start, start + SAMPLE_BYTES)))) {
    return isRecord.filter(Boolean).length >= Math.max(1, lines.length / 2) ? 'jsonl' : undefined;
  }

  const end = valueEnd(bytes, start);
  const isFollowed = end !== UNFINISHED && skipWhiteSpace(bytes, end) < bytes.length;
  if (lines.length < 2 && !isFollowed) return named === 'jsonl' && bytes[start] !== OPEN_ARRAY ? 'jsonl' : 'json';
  // A first line that ends like this goes on in the next, as in `[`. Any other is a record, perhaps a broken one.
  const goesOn = /[[{,:]\s*$/.test(lines[0] ?? '');
  if (isRecord[0] || (!goesOn && isRecord.includes(true))) return 'jsonl';
  if (named === 'jsonl' && !goesOn) return 'jsonl';
  // What is left of text such as `[1] Smith` has more on the line of its first value.
  return !isFollowed || end > (bounds[1] ?? 0) || bytes[start] !== OPEN_ARRAY ? 'json' : undefined;
}

function isJson(text: string): boolean {
  try {
    parseJson(text);
    return true;
  } catch {
    return false;
  }
}
