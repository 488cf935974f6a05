import type { TokenizerCore } from '../../../wasm/tokenizer/core';
import { NONE } from '../../../wasm/tokenizer/exports';
import { decodeUtf8 } from '../../bytes/text-batch';
import { findToken, findTokens } from '../core';
import { replayMerges } from '../merge-tree';
import type { MergeNode } from '../types';
import type { BuiltModel } from './models';

export interface LoadedModel extends BuiltModel {
  /** Ids can leave gaps. */
  tokenAt: (id: number) => string | undefined;
  hasId: (id: number) => boolean;
  /** By id, without making strings. 0 for an id that has no token, or one of more characters than a byte can count. */
  characterCounts: () => Uint8Array;
  find: (token: string) => number | undefined;
  findAll: (tokens: string[]) => (number | undefined)[];
  mergeTree: (id: number) => MergeNode | undefined;
}

/** Once this share of the tokens has been read one by one, it is cheaper to read them all. */
const MAX_SINGLE_SHARE = 1 / 64;

/** A token's characters as the vocabulary spells them inside a word: after the prefix, and the last before the suffix. */
function spelledChars(token: string, prefix: string, suffix: string): string[] {
  const lead = token.startsWith(prefix) && token !== prefix ? prefix : '';
  const tail = token.endsWith(suffix) && token !== lead + suffix ? suffix : '';
  const chars = Array.from(token.slice(lead.length, token.length - tail.length));
  return chars.map((char, index) => (index === 0 ? lead : prefix) + char + (index === chars.length - 1 ? tail : ''));
}

/** The core is the only one to hold the vocabulary. A token becomes a string when it is first asked for. */
export function loadedModel(core: TokenizerCore, built: BuiltModel): LoadedModel {
  const { spellings, indexById, vocabulary, bpe } = built;
  const singly = new Map<number, string>();
  let all: (string | undefined)[] | undefined;
  const find = (token: string) => findToken(core, vocabulary, token);
  const findAll = (tokens: string[]) => findTokens(core, vocabulary, tokens);
  // A copy, made when first needed: a view of the core's memory costs too much to make for each id.
  let copied: Int32Array | undefined;
  const hasId = (id: number) => ((copied ??= core.readInts(indexById).slice())[id] ?? NONE) !== NONE;

  function tokenAt(id: number): string | undefined {
    if (all) return all[id];
    const index = core.readInts(indexById)[id] ?? NONE;
    if (index !== NONE && !singly.has(id)) singly.set(id, decodeUtf8(core.readString(spellings, index)));
    if (singly.size > MAX_SINGLE_SHARE * built.idLimit) {
      const [tokens, indices] = [core.readStrings(spellings), core.readInts(indexById)];
      all = [];
      for (let each = 0; each < indices.length; each++)
        all.push(indices[each] === NONE ? undefined : tokens[indices[each]!]);
    }
    return singly.get(id);
  }

  const characterCounts = () => core.readBytes(core.wasm.characterCounts(spellings, indexById)).slice();

  function mergeTree(id: number): MergeNode | undefined {
    if (!bpe) return undefined;
    const chars = spelledChars(tokenAt(id) ?? '', bpe.prefix, bpe.suffix);
    return replayMerges(core, bpe.merges, tokenAt, chars.map(find), id);
  }

  return { ...built, tokenAt, hasId, characterCounts, find, findAll, mergeTree };
}
