import { resolveRoles, type TokenizerConfig, usualRoles } from '../config';
import type { Field } from '../field';
import type { TokenizerInfo } from '../types';

/** The roles of a `tokenizer.json`, whichever engine runs it. `unknownToken` is the model's own. */
export function jsonRoles(
  root: Field,
  { roleTokens }: Pick<TokenizerConfig, 'roleTokens'>,
  addedTokens: TokenizerInfo['addedTokens'],
  unknownToken: string | undefined,
  tokenToId: (token: string) => number | undefined,
): TokenizerInfo['roles'] {
  const own = { unk: unknownToken, pad: root.get('padding').optional?.get('pad_token').optional?.string() };
  const specialTokens = addedTokens.filter(({ special }) => special).map(({ content }) => content);
  const usual = Object.keys(roleTokens).length === 0 ? usualRoles(specialTokens) : {};
  return resolveRoles([roleTokens, own, usual], tokenToId);
}
