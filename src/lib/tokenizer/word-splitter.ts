import { Output } from '../../wasm/tokenizer/codes';
import type { TextBatch } from '../text/text-batch';
import { createCore, loadTexts } from './core';
import { Field } from './field';
import { addNormalizers } from './json/normalizers';
import { addPreTokenizers } from './json/pre-tokenizers';
import type { NormalizerSpec } from './sentencepiece/model-proto';
import { addSentencePieceNormalizer, addWordSplit } from './sentencepiece/steps';

/** The two fields of a `tokenizer.json`, or SentencePiece's normalizer followed by a cut before each `▁`. */
export type WordSplitterSpec = { normalizer: unknown; pre_tokenizer: unknown } | { sentencepiece: NormalizerSpec };

/** Views of the core's memory, valid until the next call. */
export interface Words {
  bytes: Uint8Array;
  /** Word `i` is `bytes[spans[2i], spans[2i + 1])`. After `ByteLevel` these are the plain bytes, not their spelling. */
  spans: Uint32Array;
  /** Text `t` has the words `[starts[t], starts[t + 1])`. */
  starts: Uint32Array;
}

export interface WordSplitter {
  split(texts: TextBatch): Words;
}

/** Lets a trainer count words with the very code that will encode them. */
export async function openWordSplitter(spec: WordSplitterSpec): Promise<WordSplitter> {
  const core = await createCore();
  if ('sentencepiece' in spec) {
    addSentencePieceNormalizer(core, spec.sentencepiece);
    addWordSplit(core);
  } else {
    addNormalizers(core, new Field(spec).get('normalizer'));
    addPreTokenizers(core, new Field(spec).get('pre_tokenizer'), true);
  }
  return {
    split(texts) {
      loadTexts(core, texts);
      core.wasm.splitWords();
      return { bytes: core.wordBytes(), spans: core.numbers(Output.WordSpans), starts: core.numbers(Output.Starts) };
    },
  };
}
