// Reading a vocabulary and building its tables is nearly all the time that opening a tokenizer takes. An image has the
// core as it is just after that, and what else the files say, from which the other stages are made in the usual way.
import type { TokenizerCore } from '../../../wasm/tokenizer/core';
import { restoreImage, saveImage } from '../../../wasm/tokenizer/image';
import { borrowedChunks } from '../../bytes/body';
import { readPipeline, withLoading } from '../auto/load';
import { fileSubject, type TokenizerConfig } from '../config';
import { createCore, createEmptyCore } from '../core';
import { Field } from '../field';
import type { TokenizerSource } from '../types';
import { type AddedTokens, readAddedTokens } from './added-tokens';
import { loadedModel } from './loaded-model';
import { buildModel, type BuiltModel } from './models';
import { readPacked } from './packed';
import { endsWithByteLevel } from './pre-tokenizers';
import { readModelType } from './vocabulary';

/** Raise it when the same file would give another `Note`, or another model in the same build of the core. */
const IMAGE_VERSION = 3;

interface Checked {
  built: BuiltModel;
  added: AddedTokens;
  config: Pick<TokenizerConfig, 'settings' | 'roleTokens' | 'splitsSpecialTokens'>;
}

/** A `tokenizer.json` whose model is in a core. */
export interface ModelInCore extends Checked {
  core: TokenizerCore;
  /** It may lack the vocabulary, the merges and the added tokens. */
  root: Field;
}

interface Note extends Checked {
  key: string;
  file: unknown;
}

const unknownField = (type: BuiltModel['type']): string => (type === 'Unigram' ? 'model.unk_id' : 'model.unk_token');

export async function buildInCore(source: TokenizerSource, stated: TokenizerConfig): Promise<ModelInCore> {
  const core = await createCore(fileSubject(source, 'tokenizer.json'), () => unknownField(type));
  const root = await readPipeline(source, stated, (file, name) => readPacked(core, file, name));
  root.get('version').optional?.oneOf('1.0');
  const type = readModelType(root.get('model'));
  const built = buildModel(core, root.get('model'), endsWithByteLevel(root.get('pre_tokenizer')));
  const added = readAddedTokens(root.get('added_tokens'), loadedModel(core, built));
  const { settings, roleTokens, splitsSpecialTokens } = withLoading(source, stated, root);
  return { core, root, built, added, config: { settings, roleTokens, splitsSpecialTokens } };
}

/** Call this before any other stage is added, or any text encoded. */
export function imageOf({ core, root, ...checked }: ModelInCore, key: string): Blob {
  const model = { ...root.get('model').record(), vocab: undefined, merges: undefined };
  const file = { ...root.record(), model, added_tokens: undefined };
  return saveImage(core, IMAGE_VERSION, JSON.stringify({ ...checked, key, file } satisfies Note));
}

/** Undefined without an image, and for one that is stale, damaged or another key's. The files can always be read again. */
export async function fromImage(source: TokenizerSource): Promise<ModelInCore | undefined> {
  if (!source.image) return undefined;
  let note: Note;
  const subject = fileSubject(source, 'tokenizer.json');
  const core = await createEmptyCore(subject, () => unknownField(note.built.type));
  const chunks = borrowedChunks(source.image.stream());
  try {
    note = JSON.parse(await restoreImage(core, IMAGE_VERSION, chunks)) as Note;
  } catch {
    return undefined;
  } finally {
    await chunks.return(undefined);
  }
  const { key, file, ...checked } = note;
  return key === source.key ? { ...checked, core, root: new Field(file, subject) } : undefined;
}
