import { Field, isRecord, readJsonFile } from './field';
import type { TokenizerFileName, TokenizerInfo, TokenizerSource, TokenRole } from './types';

/** What the files beside the tokenizer itself say. */
export interface TokenizerConfig {
  settings: Pick<TokenizerInfo, 'chatTemplates' | 'modelMaxLength' | 'paddingSide' | 'truncationSide'>;
  roleTokens: Partial<Record<TokenRole, string>>;
  addsBos: boolean;
  addsEos: boolean;
}

/**
 * The configs of GPT-2, BERT and RoBERTa name no roles, and leave them to the defaults of their classes in
 * `transformers`. These are those defaults. GPT-2's `<|endoftext|>` never stands for unknown text, so it is left out.
 */
const USUAL_TOKENS: Record<TokenRole, string[]> = {
  unk: ['[UNK]', '<unk>'],
  bos: ['<s>', '<|endoftext|>'],
  eos: ['</s>', '<|endoftext|>'],
  pad: ['[PAD]', '<pad>'],
  cls: ['[CLS]', '<s>'],
  sep: ['[SEP]', '</s>'],
  mask: ['[MASK]', '<mask>'],
};
const ROLES = Object.keys(USUAL_TOKENS) as TokenRole[];
/** `transformers` writes 1e30 for "no limit". */
const NO_LENGTH_LIMIT = 1e20;

/** How errors name one of a tokenizer's files. */
export function fileSubject({ name }: TokenizerSource, file: TokenizerFileName): string {
  return name.endsWith(file) ? name : `${name} (${file})`;
}

async function readOptionalJson(source: TokenizerSource, name: TokenizerFileName): Promise<Field> {
  const file = source.files[name];
  return file ? readJsonFile(file, fileSubject(source, name)) : new Field({});
}

function readChatTemplates(field: Field): Record<string, string> {
  if (field.isAbsent) return {};
  if (!Array.isArray(field.value)) return { default: field.string() };
  return Object.fromEntries(field.list().map((entry) => [entry.get('name').string(), entry.get('template').string()]));
}

export async function readConfig(source: TokenizerSource): Promise<TokenizerConfig> {
  const config = await readOptionalJson(source, 'tokenizer_config.json');
  const specialTokens = await readOptionalJson(source, 'special_tokens_map.json');
  const roleTokens: TokenizerConfig['roleTokens'] = {};
  for (const role of ROLES) {
    const token = config.get(`${role}_token`).optional ?? specialTokens.get(`${role}_token`).optional;
    if (token) roleTokens[role] = (isRecord(token.value) ? token.get('content') : token).string();
  }
  const chatTemplates = readChatTemplates(config.get('chat_template'));
  const templateFile = source.files['chat_template.jinja'];
  if (templateFile) chatTemplates.default = await templateFile.text();

  const maxLength = config.get('model_max_length').value;
  const side = (key: string) => config.get(key).optional?.oneOf('left', 'right') ?? 'right';
  return {
    settings: {
      chatTemplates,
      ...(typeof maxLength === 'number' && maxLength < NO_LENGTH_LIMIT && { modelMaxLength: maxLength }),
      paddingSide: side('padding_side'),
      truncationSide: side('truncation_side'),
    },
    roleTokens,
    addsBos: config.get('add_bos_token').boolean(false),
    addsEos: config.get('add_eos_token').boolean(false),
  };
}

/** The usual roles of these special tokens. */
export function usualRoles(specialTokens: readonly string[]): TokenizerConfig['roleTokens'] {
  const entries = ROLES.map((role) => [role, USUAL_TOKENS[role].find((token) => specialTokens.includes(token))]);
  return Object.fromEntries(entries.filter(([, token]) => token !== undefined));
}

/** The first of the `candidates` that names a token of the vocabulary gets each role. */
export function resolveRoles(
  candidates: TokenizerConfig['roleTokens'][],
  tokenToId: (token: string) => number | undefined,
): TokenizerInfo['roles'] {
  const roles: TokenizerInfo['roles'] = {};
  for (const role of ROLES) {
    for (const { [role]: content } of candidates) {
      const id = content === undefined ? undefined : tokenToId(content);
      if (id !== undefined) roles[role] ??= { id, content: content! };
    }
  }
  return roles;
}
