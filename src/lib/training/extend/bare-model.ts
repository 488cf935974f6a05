import { Output } from '../../../wasm/tokenizer/codes';
import type { TokenizerCore } from '../../../wasm/tokenizer/core';
import type { TextBatch } from '../../bytes/text-batch';
import { runsAsPieces } from '../../tokenizer/auto/load';
import { readConfig } from '../../tokenizer/config';
import { createCore, findToken, loadTexts } from '../../tokenizer/core';
import { Field, readFileBytes } from '../../tokenizer/field';
import { addedTokenEntries } from '../../tokenizer/json/added-tokens';
import { buildInCore, fromImage } from '../../tokenizer/json/image';
import { loadedModel } from '../../tokenizer/json/loaded-model';
import { type ModelProto, readModelProto } from '../../tokenizer/sentencepiece/model-proto';
import { loadPieces } from '../../tokenizer/sentencepiece/models';
import type { IdBatch, TokenizerSource } from '../../tokenizer/types';

/** A tokenizer's model without the stages before it. */
export interface BareModel {
  /** Each text is one word. The result is valid until the next call. */
  encode: (words: TextBatch) => IdBatch;
  tokenAt: (id: number) => string | undefined;
  find: (token: string) => number | undefined;
  takesRawBytes: boolean;
  /** What it was made from: the pipeline that runs, which may lack the vocabulary, or a SentencePiece model. */
  root?: Field;
  proto?: ModelProto;
}

const encoderOf =
  (core: TokenizerCore): BareModel['encode'] =>
  (words) => {
    loadTexts(core, words);
    core.wasm.encode(false);
    return { ids: core.numbers(Output.Ids), starts: core.numbers(Output.Starts) };
  };

export async function openBareModel(source: TokenizerSource): Promise<BareModel> {
  const { name, files } = source;
  const config = await readConfig(source);
  if (!runsAsPieces(source, config)) {
    const { core, built, added, root: rest } = (await fromImage(source)) ?? (await buildInCore(source, config));
    const root = new Field({ ...rest.record(), added_tokens: addedTokenEntries(added) }, name);
    const { tokenAt, find, takesRawBytes } = loadedModel(core, built);
    return { encode: encoderOf(core), tokenAt, find, takesRawBytes, root };
  }
  const proto = readModelProto(await readFileBytes(files['tokenizer.model']!, name), name);
  const core = await createCore(name);
  const { vocabulary, reservedIds } = loadPieces(core, proto, new Field(proto.pieces, name));
  const tokenAt = (id: number) => proto.pieces[id]?.piece;
  function find(token: string): number | undefined {
    const id = reservedIds.get(token) ?? findToken(core, vocabulary, token);
    return id !== undefined && id < proto.pieces.length ? id : undefined;
  }
  return { encode: encoderOf(core), tokenAt, find, takesRawBytes: false, proto };
}
