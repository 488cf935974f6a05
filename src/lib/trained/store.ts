// Trained tokenizers in IndexedDB. To change `TrainedTokenizer`, raise `RECORD_VERSION`, convert older records in
// `listStored`, and add a golden record of the new version beside the old one.
import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import { AppError } from '../errors';
import type { TrainedTokenizer } from './types';

const DATABASE_NAME = 'batchglass-tokenizers';
const DATABASE_VERSION = 1;
const RECORD_VERSION = 1;

interface Database extends DBSchema {
  tokenizers: { key: string; value: { version: number; id: string; tokenizer: TrainedTokenizer } };
}

/** A connection lasts for one operation, so that a tab left open never blocks another's upgrade. */
async function withDatabase<Result>(work: (database: IDBPDatabase<Database>) => Promise<Result>): Promise<Result> {
  let database: IDBPDatabase<Database> | undefined;
  try {
    database = await openDB<Database>(DATABASE_NAME, DATABASE_VERSION, {
      upgrade: (fresh) => void fresh.createObjectStore('tokenizers', { keyPath: 'id' }),
    });
    return await work(database);
  } catch (error) {
    throw storageError(error);
  } finally {
    database?.close();
  }
}

function storageError(error: unknown): AppError {
  const { name, message } = error instanceof Error ? error : { name: '', message: String(error) };
  if (name === 'QuotaExceededError') {
    return new AppError({
      reason: 'The browser’s storage for this site is full.',
      advice: 'Delete a saved tokenizer.',
    });
  }
  if (name === 'VersionError') {
    return new AppError({
      reason: 'A newer Batchglass saved the tokenizers here.',
      advice: 'Reload the page, or update.',
    });
  }
  return new AppError({ reason: `The browser’s storage is not available (${message.replace(/\.$/, '')}).` });
}

/** The newest first. Records of a later version are counted, and left as they are. */
export async function listStored(): Promise<{ tokenizers: TrainedTokenizer[]; newerCount: number }> {
  const records = await withDatabase((database) => database.getAll('tokenizers'));
  const tokenizers = records.filter(({ version }) => version === RECORD_VERSION).map(({ tokenizer }) => tokenizer);
  return {
    tokenizers: tokenizers.toSorted((a, b) => b.createdMs - a.createdMs),
    newerCount: records.length - tokenizers.length,
  };
}

export async function putStored(tokenizer: TrainedTokenizer): Promise<void> {
  await withDatabase((database) =>
    database.put('tokenizers', { version: RECORD_VERSION, id: tokenizer.id, tokenizer }),
  );
}

export function deleteStored(id: string): Promise<void> {
  return withDatabase((database) => database.delete('tokenizers', id));
}
