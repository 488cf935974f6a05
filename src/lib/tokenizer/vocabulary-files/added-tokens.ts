import type { TokenizerConfig } from '../config';
import { type Field, isRecord } from '../field';
import type { TokenRole } from '../types';

/** In the order in which `transformers` gives ids to those that the vocabulary lacks. */
const ROLES: TokenRole[] = ['bos', 'eos', 'unk', 'sep', 'pad', 'cls', 'mask'];

interface SideFiles {
  config: Field;
  specialTokens: Field;
  addedIds: Field;
}

/** A token is given as its text, which makes it special, or as an object with flags. */
function readToken(field: Field, special?: boolean) {
  const flags = isRecord(field.value) ? field : undefined;
  const flag = (name: string, fallback = false) => flags?.get(name).boolean(fallback) ?? fallback;
  const isSpecial = special ?? flag('special', !flags);
  return {
    content: (flags?.get('content') ?? field).string(),
    single_word: flag('single_word'),
    lstrip: flag('lstrip'),
    rstrip: flag('rstrip'),
    normalized: flag('normalized', !isSpecial),
    special: isSpecial,
  };
}

type Token = ReturnType<typeof readToken>;

const plainToken = (content: string, special: boolean): Token => ({
  content,
  single_word: false,
  lstrip: false,
  rstrip: false,
  normalized: !special,
  special,
});

/** The `added_tokens` of the `tokenizer.json`, and the text of each role's token. */
export function readAddedTokens(
  vocab: Record<string, unknown>,
  defaults: TokenizerConfig['roleTokens'],
  { config, specialTokens, addedIds }: SideFiles,
) {
  // A config that lists its added tokens is newer than the two other files, and they are then not read.
  const listed = config.get('added_tokens_decoder').optional;
  const setting = (key: string) =>
    (!listed && specialTokens.get(key).value !== undefined ? specialTokens : config).get(key);
  const named = new Map<TokenRole, Token>();
  for (const role of ROLES) {
    const [field, usual] = [setting(`${role}_token`), defaults[role]];
    if (!field.isAbsent) named.set(role, readToken(field, true));
    else if (field.value === undefined && usual) named.set(role, plainToken(usual, true));
  }
  const extraField = setting('extra_special_tokens').optional ?? setting('additional_special_tokens').optional;
  const extras = Array.isArray(extraField?.value) ? extraField.list().map((field) => readToken(field, true)) : [];

  const isStated = (content: string) =>
    ROLES.some((role) => !setting(`${role}_token`).isAbsent && named.get(role)?.content === content) ||
    config.get('additional_special_tokens').optional?.array().includes(content) === true;
  const numbered = listed
    ? Object.keys(listed.record()).map((id) => ({ id: Number(id), token: readToken(listed.get(id)) }))
    : Object.keys(addedIds.record()).map((content) => ({
        id: addedIds.get(content).integer(),
        token: plainToken(content, isStated(content)),
      }));
  const tokens = new Map(numbered.sort((a, b) => a.id - b.id).map(({ token }) => [token.content, token]));
  const numberedContents = new Set(tokens.keys());
  for (const token of [...named.values(), ...extras]) {
    if (!numberedContents.has(token.content)) tokens.set(token.content, token);
  }
  for (const { content } of named.values()) tokens.get(content)!.special = true;

  let nextId = Object.keys(vocab).length;
  const added = Array.from(tokens.values(), (token) => ({
    id: Object.hasOwn(vocab, token.content) ? Number(vocab[token.content]) : nextId++,
    ...token,
  }));
  const roles: TokenizerConfig['roleTokens'] = Object.fromEntries(
    Array.from(named, ([role, { content }]) => [role, content]),
  );
  return { added: added.sort((a, b) => a.id - b.id), roles };
}
