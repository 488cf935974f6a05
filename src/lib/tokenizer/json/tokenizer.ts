import type { TokenizerCore } from '../../../wasm/tokenizer/core';
import { errorDetails } from '../../errors';
import { decodeUtf8, encodeUtf8 } from '../../bytes/text-batch';
import { bytesToByteLevel } from '../byte-level';
import { loadText, normalizeText, splitText } from '../core';
import { batchCalls, encodeLoaded, withSpecialTokens } from '../encoding';
import { NOT_COVERED } from '../field';
import type { Tokenizer, TokenizerInfo, TokenizerSource } from '../types';
import { addAddedTokens, type AddedTokens, FLAG_BITS } from './added-tokens';
import { type Decoder, readDecoder } from './decoders';
import type { ModelInCore } from './image';
import { type LoadedModel, loadedModel } from './loaded-model';
import { checkDropout } from './models';
import { addNormalizers } from './normalizers';
import { type PostProcessing, readPostProcessing, trimOffsets } from './post-processors';
import { addPreTokenizers, endsWithByteLevel } from './pre-tokenizers';
import { jsonRoles } from './roles';

interface Parts {
  core: TokenizerCore;
  info: TokenizerInfo;
  model: LoadedModel;
  added: AddedTokens;
  /** What each of them matches. */
  matched: string[];
  decoder: Decoder;
  trims: PostProcessing['trims'];
  tokenToId: Tokenizer['tokenToId'];
}

function assemble({ core, info, model, added, matched, decoder, trims, tokenToId }: Parts): Tokenizer {
  const addedIndex = new Map<number, number>();
  added.ids.forEach((id, at) => addedIndex.set(id, at));
  const ofAdded = <Value>(column: Value[], id: number) =>
    addedIndex.has(id) ? column[addedIndex.get(id)!] : undefined;
  const specialTokens = new Set(added.contents.filter((_, at) => added.flags[at]! & FLAG_BITS.special));
  const spelling = (id: number) => ofAdded(matched, id) ?? model.tokenAt(id);
  return {
    info,
    encode(text, { addSpecialTokens = false } = {}) {
      const bytes = loadText(core, text);
      const encoding = encodeLoaded(core);
      const { ids, offsets } = encoding;
      const tokenAt = (index: number) => {
        const swallows = (ofAdded(added.flags, ids[index]!) ?? 0) & (FLAG_BITS.lstrip | FLAG_BITS.rstrip);
        return swallows
          ? decodeUtf8(bytes.subarray(offsets[2 * index], offsets[2 * index + 1]))
          : spelling(ids[index]!)!;
      };
      for (const trim of trims) trimOffsets(offsets, bytes, tokenAt, trim);
      return addSpecialTokens ? withSpecialTokens(encoding, info) : encoding;
    },
    ...batchCalls(core, info),
    decode(ids, { skipSpecialTokens = false } = {}) {
      const tokens = Array.from(ids, spelling).filter((token) => token !== undefined);
      return decoder.decode(skipSpecialTokens ? tokens.filter((token) => !specialTokens.has(token)) : tokens);
    },
    idToToken: (id) => ofAdded(added.contents, id) ?? model.tokenAt(id),
    hasId: (id) => model.hasId(id) || addedIndex.has(id),
    tokenToId,
    tokenBytes(id) {
      // Gemma lists its runs of `▁` as added tokens too, and the model makes them out of spaces.
      const token = ofAdded(info.addedTokens, id);
      const isLiteral = token && (token.special || model.tokenAt(id) === undefined);
      return isLiteral ? encodeUtf8(token.content) : decoder.tokenBytes(model.tokenAt(id) ?? '');
    },
    tokenLengths() {
      const lengths = new Uint8Array(info.vocabSize);
      // A byte-level vocabulary spells each byte as one character.
      if (model.takesRawBytes) lengths.set(model.characterCounts());
      for (const id of added.ids) lengths[id] = 0;
      return lengths;
    },
    stages: (text) => ({
      normalized: normalizeText(core, text),
      preTokens: splitText(core, text, model.takesRawBytes ? bytesToByteLevel : decodeUtf8),
    }),
    mergeTree: (id) => model.mergeTree(id),
  };
}

/** Sets aside what the core does not cover, so that the rest of the file is still checked before the fallback gets it. */
function attempt<Result>(gaps: unknown[], read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (errorDetails(error).code !== NOT_COVERED) throw error;
    gaps.push(error);
    return undefined;
  }
}

/** Throws an error with the code `NOT_COVERED` for what is valid but beyond the core. */
export function openJsonTokenizer(
  source: TokenizerSource,
  { core, built, added, config, root }: ModelInCore,
): Tokenizer {
  const isByteLevel = endsWithByteLevel(root.get('pre_tokenizer'));
  const model = loadedModel(core, built);
  const gaps: unknown[] = [];
  attempt(gaps, () => checkDropout(root.get('model')));
  attempt(gaps, () => addNormalizers(core, root.get('normalizer')));
  attempt(gaps, () => addPreTokenizers(core, root.get('pre_tokenizer'), model.takesRawBytes));
  const matched = addAddedTokens(core, added, config.splitsSpecialTokens);
  const { prefixIds, suffixIds, trims } = readPostProcessing(root.get('post_processor'));
  const decoder = attempt(gaps, () => readDecoder(core, root.get('decoder'), isByteLevel));
  if (gaps.length > 0 || !decoder) throw gaps[0];

  const tokenToId = addedFirst(added, model);
  const addedTokens = added.ids.map((id, at) => ({
    id,
    content: added.contents[at]!,
    special: (added.flags[at]! & FLAG_BITS.special) !== 0,
  }));
  const info: TokenizerInfo = {
    name: source.name,
    engine: 'wasm',
    format: 'tokenizer.json',
    model: model.type,
    vocabSize: Math.max(model.idLimit, (added.ids.at(-1) ?? -1) + 1),
    roles: jsonRoles(root, config, addedTokens, model.tokenAt(model.unknownId ?? -1), tokenToId),
    unknownId: model.takesRawBytes ? undefined : model.unknownId,
    addedTokens,
    prefixIds,
    suffixIds,
    ...config.settings,
  };
  return assemble({ core, info, model, added, matched, decoder, trims, tokenToId });
}

/** Made out here, so that the tokenizer does not keep the parsed file alive. */
function addedFirst({ ids, contents }: AddedTokens, model: LoadedModel): Tokenizer['tokenToId'] {
  const addedIds = new Map<string, number>();
  contents.forEach((content, at) => addedIds.set(content, ids[at]!));
  return (token) => addedIds.get(token) ?? model.find(token);
}
