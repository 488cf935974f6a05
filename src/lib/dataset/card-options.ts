// A config in a README can carry options for the loaders of `datasets`. These are the same as read options.
import { readOptionsSchema, type ReadOptions } from '../recipe/read-options';

/** They say which files a config has, or nothing about its rows. */
const NOT_OPTIONS = new Set(['config_name', 'data_files', 'data_dir', 'default', 'description', 'version']);
/** Python's `csv.QUOTE_NONE`. */
const QUOTE_NONE = '3';
/** YAML's spellings of null. Every scalar of a card is read as text. */
const YAML_NULL = /^(?:null|~|)$/i;

const ENCODING_ALIASES = new Map([
  ['utf8', 'utf-8'],
  ['utf-8-sig', 'utf-8'],
  ['cp1250', 'windows-1250'],
  ['cp1251', 'windows-1251'],
  ['cp1252', 'windows-1252'],
]);

// pandas takes a longer separator as a regular expression, so an unexpanded \t is a tab too.
const delimiter = (text: string) => ({ delimiter: text === String.raw`\t` ? '\t' : text });
const header = (text: string) =>
  /^(?:0|infer)$/.test(text) ? { header: true } : YAML_NULL.test(text) && { header: false };

/** What each gives is then checked, so a value that no read option can express is left out. */
const TRANSLATIONS = new Map<string, (text: string) => unknown>([
  ['sep', delimiter],
  ['delimiter', delimiter],
  ['decimal', (decimal) => ({ decimal })],
  ['skiprows', (text) => ({ skipLines: Number(text) })],
  ['header', header],
  ['quoting', (text) => ({ quoted: text !== QUOTE_NONE })],
  ['encoding', (text) => ({ encoding: ENCODING_ALIASES.get(text.toLowerCase()) ?? text.toLowerCase() })],
  ['field', (field) => ({ field })],
  ['sample_by', (text) => ({ rowUnit: text === 'document' ? 'file' : text })],
]);

/** The read options that a config asks for, and the names of its settings that they do not cover. */
export function cardReadOptions(config: object): { readOptions: ReadOptions; unapplied: string[] } {
  const settings = Object.entries(config).filter(([name]) => !NOT_OPTIONS.has(name));
  // Where the names are given, pandas takes the first line as a row.
  const readOptions: ReadOptions = 'column_names' in config || 'names' in config ? { header: false } : {};
  const unapplied: string[] = [];
  for (const [name, value] of settings) {
    const { data } = readOptionsSchema.safeParse(typeof value === 'string' && TRANSLATIONS.get(name)?.(value));
    if (data) Object.assign(readOptions, data);
    else unapplied.push(name);
  }
  return { readOptions, unapplied };
}
