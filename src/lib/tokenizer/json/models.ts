import { ModelFlag } from '../../../wasm/tokenizer/codes';
import type { TokenizerCore } from '../../../wasm/tokenizer/core';
import { type ModelBasics, NONE } from '../../../wasm/tokenizer/exports';
import { encodeUtf8 } from '../../text/text-batch';
import { BYTE_LEVEL_CHARS, fallbackToken } from '../byte-level';
import { findToken } from '../core';
import { type Field, quote } from '../field';
import { replayMerges } from '../merge-tree';
import type { MergeNode, TokenizerInfo } from '../types';
import { readIdVocabulary, readMergeParts, readModelType, readScoredVocabulary } from './vocabulary';

/** How far below the rarest token a Unigram model scores an unknown character. */
export const UNKNOWN_PENALTY = 10;

export interface LoadedModel {
  type: TokenizerInfo['model'];
  byId: (string | undefined)[];
  tokenCount: number;
  find: (token: string) => number | undefined;
  unknownId: number | undefined;
  /** Whether the model reads plain bytes, so that `ByteLevel` need not respell them. */
  takesRawBytes: boolean;
  mergeTree: (id: number) => MergeNode | undefined;
}

interface Parts {
  core: TokenizerCore;
  field: Field;
  model: LoadedModel;
  byteIds: number[];
  basics: (flags: number) => ModelBasics;
}

const flagIf = (field: Field, flag: ModelFlag) => (field.boolean(false) ? flag : 0);

function failMerge(field: Field, model: LoadedModel, left: string, right: string, prefix: string): never {
  const missing = [left, right].find((token) => model.find(token) === undefined);
  if (missing !== undefined) field.fail(`It joins ${quote(missing)}, which is not in the vocabulary.`);
  return field.fail(`It makes ${quote(left + right.slice(prefix.length))}, which is not in the vocabulary.`);
}

/** A token's characters as the vocabulary spells them inside a word: after the prefix, and the last before the suffix. */
function spelledChars(token: string, prefix: string, suffix: string): string[] {
  const lead = token.startsWith(prefix) && token !== prefix ? prefix : '';
  const tail = token.endsWith(suffix) && token !== lead + suffix ? suffix : '';
  const chars = Array.from(token.slice(lead.length, token.length - tail.length));
  return chars.map((char, index) => (index === 0 ? lead : prefix) + char + (index === chars.length - 1 ? tail : ''));
}

export function checkDropout(model: Field): void {
  const dropout = model.get('dropout');
  if (!dropout.value) return;
  if (typeof dropout.value !== 'number' || dropout.value < 0 || dropout.value > 1) dropout.expected('from 0 to 1');
  dropout.notCovered('The WASM core does not drop merges at random; transformers.js encodes without dropout.');
}

function loadBpe({ core, field, model, byteIds, basics }: Parts, isByteLevel: boolean): LoadedModel {
  const prefix = field.get('continuing_subword_prefix').optional?.string() ?? '';
  const suffix = field.get('end_of_word_suffix').optional?.string() ?? '';
  const takesRawBytes =
    isByteLevel && !prefix && !suffix && BYTE_LEVEL_CHARS.every((char) => model.find(char) !== undefined);
  const bpeBasics = basics(
    flagIf(field.get('byte_fallback'), ModelFlag.ByteFallback) |
      flagIf(field.get('fuse_unk'), ModelFlag.FuseUnknown) |
      flagIf(field.get('ignore_merges'), ModelFlag.IgnoreMerges) |
      (field.get('unk_token').isAbsent ? 0 : ModelFlag.NamesUnknown) |
      (takesRawBytes ? ModelFlag.RawBytes : 0),
  );

  const standIns = new Uint8Array(model.byId.length);
  for (const id of [model.unknownId ?? NONE, ...byteIds]) if (id !== NONE) standIns[id] = 1;
  const { parts, skipped } = readMergeParts(field.get('merges'));
  const merges = core.wasm.newMerges(bpeBasics);
  const bad = core.wasm.readMerges(merges, core.strings(parts), encodeUtf8(prefix).length, core.bytes(standIns));
  if (bad !== NONE)
    failMerge(field.get('merges').at(bad + skipped), model, parts[2 * bad]!, parts[2 * bad + 1]!, prefix);
  core.wasm.setModel(core.wasm.newBpe(bpeBasics, merges, core.bytes(prefix), core.bytes(suffix)));

  const { byId, find } = model;
  const mergeTree = (id: number) =>
    replayMerges(core, merges, (part) => byId[part], spelledChars(byId[id] ?? '', prefix, suffix).map(find), id);
  return { ...model, takesRawBytes, mergeTree };
}

function readUnknownId(field: Field, model: Pick<LoadedModel, 'type' | 'find' | 'tokenCount'>): number | undefined {
  if (model.type === 'Unigram') return field.get('unk_id').optional?.integer(model.tokenCount);
  const token = model.type === 'BPE' ? field.get('unk_token').optional : field.get('unk_token');
  return token && model.find(token.string());
}

/** `isByteLevel` says that the pre-tokenizer ends with `ByteLevel`. */
export function loadModel(core: TokenizerCore, field: Field, isByteLevel: boolean): LoadedModel {
  const { wasm } = core;
  const type = readModelType(field);
  const { tokens, ids, byId, scores } = (type === 'Unigram' ? readScoredVocabulary : readIdVocabulary)(
    field.get('vocab'),
  );
  const vocabulary = wasm.newVocabulary(core.strings(tokens), core.ints(ids));
  const lookup = { type, byId, tokenCount: tokens.length, find: findToken.bind(null, core, vocabulary) };
  const unknownId = readUnknownId(field, lookup);
  const model: LoadedModel = { ...lookup, unknownId, takesRawBytes: false, mergeTree: () => undefined };
  const byteIds = Array.from({ length: 256 }, (_, byte) => model.find(fallbackToken(byte)) ?? NONE);
  const basics = (flags: number) => wasm.newModelBasics(vocabulary, flags, unknownId ?? NONE, core.ints(byteIds));

  if (type === 'BPE') return loadBpe({ core, field, model, byteIds, basics }, isByteLevel);
  if (scores) {
    const flags = ModelFlag.FuseUnknown | flagIf(field.get('byte_fallback'), ModelFlag.ByteFallback);
    const lowest = scores.reduce((least, score) => Math.min(least, score), Infinity);
    wasm.setModel(wasm.newUnigram(basics(flags), core.floats(scores), lowest - UNKNOWN_PENALTY));
  } else if (type === 'WordPiece') {
    const prefix = core.bytes(field.get('continuing_subword_prefix').string());
    const maxWordChars = Math.min(field.get('max_input_chars_per_word').integer(2 ** 64), 2 ** 31 - 1);
    wasm.setModel(wasm.newWordPiece(basics(0), prefix, maxWordChars));
  } else {
    wasm.setModel(wasm.newWordLevel(basics(0)));
  }
  return model;
}
