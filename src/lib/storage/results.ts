// Finished results, by key, so that a reload does not encode again. It is only a cache: it may forget anything.
import type { DBSchema } from 'idb';
import { withDatabase, type DatabaseSpec } from './database';

const MAX_RESULT_BYTES = 128e6;
const MAX_RESULTS_BYTES = 512e6;
const MAX_RESULTS = 200;

export interface ResultNote {
  key: string;
  /** The code that made it. No other can trust it. */
  build: string;
  byteCount: number;
  usedMs: number;
  /** It may come from a private dataset. */
  signedIn: boolean;
}

interface Database extends DBSchema {
  notes: { key: string; value: ResultNote };
  values: { key: string; value: unknown };
}

const DATABASE: DatabaseSpec<Database> = {
  name: 'batchglass-results',
  version: 1,
  create(fresh) {
    fresh.createObjectStore('notes', { keyPath: 'key' });
    fresh.createObjectStore('values');
  },
};

/** Removes the results that `goes` picks. It sees the newest first. */
export function removeResults(goes: (note: ResultNote) => boolean): Promise<void> {
  return withDatabase(DATABASE, async (database) => {
    const transaction = database.transaction(['notes', 'values'], 'readwrite');
    const [notes, values] = [transaction.objectStore('notes'), transaction.objectStore('values')];
    const going = (await notes.getAll()).sort((a, b) => b.usedMs - a.usedMs).filter(goes);
    await Promise.all([...going.flatMap(({ key }) => [notes.delete(key), values.delete(key)]), transaction.done]);
  });
}

/** Builds share no key, so a note can never vouch for the value that another build left. */
const storedKey = (key: string, build: string): string => `${build} ${key}`;

export function readResult(key: string, build: string): Promise<unknown> {
  return withDatabase(DATABASE, async (database) => {
    const note = await database.get('notes', storedKey(key, build));
    if (!note) return undefined;
    const value = await database.get('values', note.key);
    // Nobody waits for the mark, and the connection closes after it.
    database.put('notes', { ...note, usedMs: Date.now() }).catch(() => {});
    return value;
  });
}

export async function keepResult(note: ResultNote, value: unknown): Promise<void> {
  if (note.byteCount > MAX_RESULT_BYTES) return;
  const key = storedKey(note.key, note.build);
  await withDatabase(DATABASE, async (database) => {
    // Apart, so that looking for another note does not wait for a large value. A note without its value is a miss.
    await Promise.all([database.put('notes', { ...note, key }), database.put('values', value, key)]);
  });
  let [count, byteCount] = [0, 0];
  await removeResults(
    (other) =>
      other.build !== note.build || ++count > MAX_RESULTS || (byteCount += other.byteCount) > MAX_RESULTS_BYTES,
  );
}
