import type { Tokenizer, TokenizerInfo } from '../tokenizer/types';
import type { Problems, Settings } from './settings';

const TOKEN_SETTINGS = { eosToken: 'EOS', startToken: 'start', endToken: 'end', padToken: 'pad' } as const;
type TokenSetting = keyof typeof TOKEN_SETTINGS;

export type TokenTexts = Pick<Settings, TokenSetting>;

/** The ids of the tokens that the settings spell. One that is not a single token has a problem instead. */
export interface NamedTokens {
  ids: Partial<Record<TokenSetting, number>>;
  problems: Problems;
}

/** The tokens whose positions a scan keeps. */
export interface Marks {
  eosId?: number;
  startId?: number;
  endId?: number;
}

/** Settings in terms of one tokenizer's ids: all that is needed to lay out and fill sequences. */
export interface Rules extends Settings, Marks {
  bosId?: number;
  /** What is put around each text; empty without `addSpecialTokens`. */
  prefixIds: number[];
  suffixIds: number[];
}

export function findNamedTokens(tokenizer: Tokenizer, texts: TokenTexts): NamedTokens {
  const named: NamedTokens = { ids: {}, problems: {} };
  for (const name of Object.keys(TOKEN_SETTINGS) as TokenSetting[]) {
    const text = texts[name];
    if (text === '') continue;
    const { ids } = tokenizer.encode(text, { addSpecialTokens: false });
    const unknown = ids.length === 1 && ids[0] === tokenizer.info.unknownId;
    const id = ids.length === 1 && !unknown ? ids[0] : tokenizer.tokenToId(text);
    const what = unknown ? 'an unknown token' : `${ids.length} tokens`;
    if (id !== undefined) named.ids[name] = id;
    else {
      named.problems[name] =
        `The ${TOKEN_SETTINGS[name]} text ${JSON.stringify(text)} is ${what} in ${tokenizer.info.name}. ` +
        'It must be exactly one token, and is ignored until it is.';
    }
  }
  return named;
}

export function toRules(settings: Settings, info: TokenizerInfo, { ids }: NamedTokens): Rules {
  const { roles } = info;
  const suffixIds = settings.addSpecialTokens ? info.suffixIds : [];
  const eosId = ids.eosToken ?? roles.eos?.id;
  return {
    ...settings,
    appendEos: settings.appendEos && eosId !== undefined && !suffixIds.includes(eosId),
    padId: settings.padId ?? ids.padToken ?? roles.pad?.id,
    bosId: roles.bos?.id,
    eosId,
    startId: ids.startToken,
    endId: ids.endToken,
    prefixIds: settings.addSpecialTokens ? info.prefixIds : [],
    suffixIds,
  };
}

export const specialCountOf = (rules: Rules): number => rules.prefixIds.length + rules.suffixIds.length;
