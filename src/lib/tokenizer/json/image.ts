// Reading a vocabulary and building its tables is nearly all the time that opening a tokenizer takes. An image has the
// core as it is just after that, and the rest of the file, from which the other stages are made in the usual way.
import type { TokenizerCore } from '../../../wasm/tokenizer/core';
import { restoreImage, saveImage } from '../../../wasm/tokenizer/image';
import { borrowedChunks } from '../../bytes/body';
import { createCore, createEmptyCore } from '../core';
import { Field, type readJsonFile } from '../field';
import { buildModel, type BuiltModel } from './models';
import { readPacked } from './packed';
import { endsWithByteLevel } from './pre-tokenizers';
import { readModelType } from './vocabulary';

/** Raise it when the same file would give another `Note`, or another model in the same build of the core. */
const IMAGE_VERSION = 2;

/** A `tokenizer.json` whose model is in a core. */
export interface ModelInCore {
  core: TokenizerCore;
  built: BuiltModel;
  /** It may lack the vocabulary and the merges. */
  root: Field;
}

interface Note {
  key: string;
  built: BuiltModel;
  file: unknown;
}

const unknownField = (type: BuiltModel['type']): string => (type === 'Unigram' ? 'model.unk_id' : 'model.unk_token');

/** `read` gives the `tokenizer.json` that runs, and reads any file of that kind with the function that it is given. */
export async function buildInCore(
  read: (readJson: typeof readJsonFile) => Promise<Field>,
  subject: string,
): Promise<ModelInCore> {
  const core = await createCore(subject, () => unknownField(type));
  const root = await read((file, name) => readPacked(core, file, name));
  root.get('version').optional?.oneOf('1.0');
  const type = readModelType(root.get('model'));
  return { core, root, built: buildModel(core, root.get('model'), endsWithByteLevel(root.get('pre_tokenizer'))) };
}

/** Call this before any other stage is added, or any text encoded. */
export function imageOf({ core, built, root }: ModelInCore, key: string): Blob {
  const model = { ...root.get('model').record(), vocab: undefined, merges: undefined };
  return saveImage(
    core,
    IMAGE_VERSION,
    JSON.stringify({ key, built, file: { ...root.record(), model } } satisfies Note),
  );
}

/** Undefined for an image that is stale, damaged or another key's. The files can always be read again. */
export async function fromImage(image: Blob, key: string, subject: string): Promise<ModelInCore | undefined> {
  let note: Note;
  const core = await createEmptyCore(subject, () => unknownField(note.built.type));
  const chunks = borrowedChunks(image.stream());
  try {
    note = JSON.parse(await restoreImage(core, IMAGE_VERSION, chunks)) as Note;
  } catch {
    return undefined;
  } finally {
    await chunks.return(undefined);
  }
  return note.key === key ? { core, built: note.built, root: new Field(note.file, subject) } : undefined;
}
