// Older models publish a bare vocabulary, and leave the pipeline to a class of `transformers`. For the three common
// classes, this writes the `tokenizer.json` that `AutoTokenizer` builds from the same files.
import { Field, readFileBytes, readJsonFile } from '../field';
import type { TokenizerSource } from '../types';
import { readAddedTokens } from './added-tokens';
import { classOf } from './classes';

export const CONVERSION_FILES = [
  'vocab.txt',
  'vocab.json',
  'merges.txt',
  'added_tokens.json',
  'config.json',
  'tokenizer_config.json',
  'special_tokens_map.json',
  'chat_template.jinja',
] as const;

type FileName = (typeof CONVERSION_FILES)[number];

export const hasVocabulary = (has: (name: FileName) => boolean): boolean =>
  has('vocab.txt') || (has('vocab.json') && has('merges.txt'));

const jsonBlob = (value: unknown): Blob => new Blob([JSON.stringify(value)], { type: 'application/json' });

async function readLines(file: Blob, subject: string): Promise<string[]> {
  const bytes = await readFileBytes(file, subject);
  try {
    const text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
    return text.replace(/\r?\n$/, '').split(/\r?\n/);
  } catch {
    return new Field(null, subject).fail('The file is not UTF-8 text.');
  }
}

function parseMerges(lines: string[], subject: string): string[][] {
  return lines.flatMap((line, at) => {
    if (line.startsWith('#version')) return [];
    const parts = line.split(' ');
    return parts.length === 2 ? [parts] : new Field(null, subject).fail(`Line ${at + 1} is not a pair of tokens.`);
  });
}

export async function convertVocabulary(
  name: string,
  files: Partial<Record<FileName, Blob>>,
): Promise<TokenizerSource['files']> {
  const subjectOf = (file: FileName) => `${name} (${file})`;
  const needed = (file: FileName) =>
    files[file] ?? new Field(null, name).fail(`Its tokenizer class needs ${file}, which is missing.`, 'Add that file.');
  const json = (file: FileName) =>
    files[file] ? readJsonFile(files[file], subjectOf(file)) : new Field({}, subjectOf(file));

  const config = await json('tokenizer_config.json');
  const kind = classOf(config, await json('config.json'));
  let vocab: Record<string, unknown>;
  let merges: string[][] = [];
  if (kind.hasMerges) {
    vocab = (await readJsonFile(needed('vocab.json'), subjectOf('vocab.json'))).record();
    merges = parseMerges(await readLines(needed('merges.txt'), subjectOf('merges.txt')), subjectOf('merges.txt'));
  } else {
    const lines = await readLines(needed('vocab.txt'), subjectOf('vocab.txt'));
    vocab = Object.fromEntries(
      lines.map((line, id) => [line.replace(/(?<!\p{White_Space})\p{White_Space}+$/u, ''), id]),
    );
  }

  const { added, roles } = readAddedTokens(vocab, kind.roles, {
    config,
    specialTokens: await json('special_tokens_map.json'),
    addedIds: await json('added_tokens.json'),
  });
  const tokenOf = (role: keyof typeof roles) =>
    added.find(({ content }) => content === roles[role]) ?? config.get(`${role}_token`).expected('a token');
  const pipeline = kind.pipeline({ config, vocab, merges, tokenOf });
  const roleKeys = Object.fromEntries(Object.entries(roles).map(([role, content]) => [`${role}_token`, content]));
  const template = files['chat_template.jinja'];
  return {
    'tokenizer.json': jsonBlob({ version: '1.0', truncation: null, padding: null, added_tokens: added, ...pipeline }),
    'tokenizer_config.json': jsonBlob({ ...config.record(), tokenizer_class: kind.name, ...roleKeys }),
    ...(template && { 'chat_template.jinja': template }),
  };
}
