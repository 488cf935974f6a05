import { Output } from '../../wasm/tokenizer/codes';
import type { TextBatch } from '../bytes/text-batch';
import { createCore, loadTexts } from './core';
import { Field } from './field';
import { addAddedTokens, readAddedTokens } from './json/added-tokens';
import { addNormalizers } from './json/normalizers';
import { addPreTokenizers } from './json/pre-tokenizers';
import type { NormalizerSpec } from './sentencepiece/model-proto';
import { addSentencePieceNormalizer, addWordSplit } from './sentencepiece/steps';

interface JsonStages {
  normalizer: unknown;
  pre_tokenizer: unknown;
  /** They are cut out of the text, and become empty words. As text, thousands are quick to send to a worker. */
  addedTokensJson?: string;
  /** A final `ByteLevel` spells its words, for a model that does not take plain bytes. */
  spellsBytes?: boolean;
}

/** Fields of a `tokenizer.json`, or SentencePiece's normalizer followed by a cut before each `▁`. */
export type WordSplitterSpec = JsonStages | { sentencepiece: NormalizerSpec };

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
    addPreTokenizers(core, new Field(spec).get('pre_tokenizer'), !spec.spellsBytes);
    const added = new Field({ added_tokens: JSON.parse(spec.addedTokensJson ?? '[]') as unknown });
    addAddedTokens(core, readAddedTokens(added.get('added_tokens'), { tokenCount: 0, findAll: () => [] }), false);
  }
  return {
    split(texts) {
      loadTexts(core, texts);
      core.wasm.splitWords();
      const spans = core.numbers(Output.WordSpans);
      for (const word of core.numbers(Output.AddedWords)) spans[2 * word + 1] = spans[2 * word]!;
      return { bytes: core.wordBytes(), spans, starts: core.numbers(Output.Starts) };
    },
  };
}
