import * as z from 'zod/mini';

/** By their WHATWG labels. The first four are guessed; the rest cannot be told apart, and must be chosen. */
export const ENCODINGS = [
  'utf-8',
  'utf-16le',
  'utf-16be',
  'windows-1252',
  'windows-1250',
  'windows-1251',
  'shift_jis',
  'gb18030',
  'big5',
  'euc-kr',
] as const;

/** In the order that breaks a tie: a comma is the likeliest to be part of a value. */
export const DELIMITERS = ['\t', ';', '|', ','] as const;

export const MAX_SKIP_LINES = 1000;

/** How to read a text file. Whatever is absent is guessed. */
export const readOptionsSchema = z.strictObject({
  format: z.optional(z.enum(['jsonl', 'json', 'csv', 'text'])),
  encoding: z.optional(z.enum(ENCODINGS)),
  /** JSON: the key of the top-level object that holds the rows. Empty: each top-level value is a row. */
  field: z.optional(z.string()),
  delimiter: z.optional(z.enum(DELIMITERS)),
  /** CSV: whether double quotes enclose fields, or are ordinary characters. */
  quoted: z.optional(z.boolean()),
  /** CSV: whether spaces around a field are padding. */
  trim: z.optional(z.boolean()),
  /** CSV: the lines above the table. */
  skipLines: z.optional(z.int().check(z.gte(0), z.lte(MAX_SKIP_LINES))),
  header: z.optional(z.boolean()),
  decimal: z.optional(z.enum(['.', ','])),
  /** CSV: whether numbers may have their digits in groups of three, as in `1,234.5` or `1 234,5`. */
  thousands: z.optional(z.boolean()),
  /** CSV: whether columns of numbers and booleans get those types, or stay text. */
  inferTypes: z.optional(z.boolean()),
  /** Plain text: what one row is. */
  rowUnit: z.optional(z.enum(['line', 'paragraph', 'file'])),
});

export type ReadOptions = z.infer<typeof readOptionsSchema>;
export type Encoding = (typeof ENCODINGS)[number];
