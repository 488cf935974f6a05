import type { TrainingOptions } from '../../recipe/training';
import { TOKEN_ROLES } from '../options';
import { addedTokens, TOKEN_FLAGS } from './tokenizer-json';

function roles<Entry>(
  options: TrainingOptions,
  describe: (content: string) => Entry,
): Record<string, Entry | string[]> {
  const named = TOKEN_ROLES.filter((role) => options[`${role}Token`]);
  const others = options.additionalSpecialTokens.filter(Boolean);
  return {
    ...Object.fromEntries(named.map((role) => [`${role}_token`, describe(options[`${role}Token`])])),
    ...(others.length > 0 && { additional_special_tokens: others }),
  };
}

const write = (config: object) => `${JSON.stringify(config, null, 2)}\n`;

export function writeTokenizerConfig(options: TrainingOptions): string {
  return write({
    // The class of a particular model would rebuild the pipeline its own way, and change the ids.
    tokenizer_class: 'PreTrainedTokenizerFast',
    // Otherwise transformers.js decodes "a . b" as "a. b".
    clean_up_tokenization_spaces: false,
    ...roles(options, (content) => content),
    added_tokens_decoder: Object.fromEntries(addedTokens(options).map(({ id, ...token }) => [id, token])),
  });
}

export function writeSpecialTokensMap(options: TrainingOptions): string {
  return write(roles(options, (content) => ({ content, ...TOKEN_FLAGS })));
}
