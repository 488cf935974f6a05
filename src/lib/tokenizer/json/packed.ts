import type { TokenizerCore } from '../../../wasm/tokenizer/core';
import { NONE, type Strings, type Vocabulary } from '../../../wasm/tokenizer/exports';
import { decodeUtf8, type TextBatch, textBytesAt, textCount } from '../../bytes/text-batch';
import { createEmptyCore, findToken } from '../core';
import { Field, parseJsonFile, readFileBytes } from '../field';
import { MAX_MERGES, MAX_VOCAB_SIZE } from '../limits';
import { readSections } from './sections';
import { MERGES_HEADER } from './vocabulary';

/** A model's vocabulary in a core. `readPacked` puts one in the place of `model.vocab`. */
export class PackedVocabulary {
  readonly vocabulary: Vocabulary;
  /** The tokens in the file's order. */
  readonly spellings: Strings;
  readonly tokenCount: number;
  /** By id: its place among the spellings, or `NONE`. */
  readonly indices: Int32Array;
  readonly #core: TokenizerCore;

  constructor(core: TokenizerCore, spellings: Strings, ids: Int32Array) {
    this.#core = core;
    this.spellings = spellings;
    this.vocabulary = core.wasm.newVocabulary(spellings, core.ints(ids));
    this.tokenCount = ids.length;
    this.indices = new Int32Array(highest(ids) + 1).fill(NONE);
    for (let index = 0; index < ids.length; index++) this.indices[ids[index]!] = index;
  }

  readonly find = (token: string): number | undefined => findToken(this.#core, this.vocabulary, token);
}

/** The same for `model.merges`: the left and right token of each in turn. */
export class PackedMerges {
  readonly parts: TextBatch;

  constructor(parts: TextBatch) {
    this.parts = parts;
  }
}

function highest(ids: Int32Array): number {
  let most = NONE;
  for (let index = 0; index < ids.length; index++) most = Math.max(most, ids[index]!);
  return most;
}

async function packedFile(core: TokenizerCore, bytes: Uint8Array, subject: string): Promise<Field | undefined> {
  const sections = readSections(await createEmptyCore(), bytes);
  if (!sections) return undefined;
  const { vocab, merges } = sections;
  const hasHeader = decodeUtf8(textBytesAt(merges.strings, 0)).startsWith(MERGES_HEADER);
  const isTooLarge = vocab.ids.length > MAX_VOCAB_SIZE || textCount(merges.strings) > 2 * MAX_MERGES;
  if (hasHeader || isTooLarge || highest(vocab.ids) >= MAX_VOCAB_SIZE) return undefined;

  // A number that no file has shows whether the two sections are the model's.
  const mark = Math.random();
  const strictly = new TextDecoder('utf-8', { fatal: true });
  const rest = [bytes.subarray(0, vocab.start), bytes.subarray(vocab.end, merges.start), bytes.subarray(merges.end)];
  const root = new Field(JSON.parse(rest.map((part) => strictly.decode(part)).join(` ${mark} `)), subject);
  const model = root.get('model').record();
  if (model.vocab !== mark || model.merges !== mark) return undefined;

  const packed = new PackedVocabulary(core, core.textBatch(vocab.strings), vocab.ids);
  const idCount = packed.indices.reduce((count, index) => count + Number(index !== NONE), 0);
  if (idCount < packed.tokenCount || core.wasm.repeatedId(packed.vocabulary) !== NONE) return undefined;
  Object.assign(model, { vocab: packed, merges: new PackedMerges(merges.strings) });
  return root;
}

/** `readJsonFile` for a `tokenizer.json` that this core is to run. A BPE model's two large fields come packed. */
export async function readPacked(core: TokenizerCore, file: Blob, subject: string): Promise<Field> {
  const bytes = await readFileBytes(file, subject);
  try {
    const packed = await packedFile(core, bytes, subject);
    if (packed) return packed;
  } catch {
    // The usual way says what is wrong with it, if anything is.
  }
  return parseJsonFile(bytes, subject);
}
