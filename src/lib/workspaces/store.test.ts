import 'fake-indexeddb/auto';
import { IDBFactory } from 'fake-indexeddb';
import { openDB } from 'idb';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { parseRecipe } from '../recipe/recipe';
import { keepResult, readResult, removeResults } from '../storage/results';
import golden from './golden/record-v1.json';
import { listWorkspaces, readOwnTokenizer, renameWorkspace, saveOwnTokenizer, saveWorkspace } from './store';
import { fileDifference } from './workspace';

beforeEach(() => void vi.stubGlobal('indexedDB', new IDBFactory()));
afterEach(() => void vi.unstubAllGlobals());

async function seed(...records: object[]): Promise<void> {
  await listWorkspaces();
  const database = await openDB('batchglass-workspaces');
  for (const record of records) await database.put('entries', record);
  database.close();
}

test('a workspace of version 1 opens whole, and a later one is left alone', async () => {
  await seed(golden, { version: 2, id: 'later' });
  const [workspace, ...others] = await listWorkspaces();
  expect([workspace, others]).toEqual([golden, []]);
  expect(parseRecipe(workspace.recipe, 'golden')).toMatchObject(golden.recipe);
  expect(await saveWorkspace({ ...golden, id: 'later' }, undefined)).toBe(false);
});

test('a tab cannot overwrite what another has changed or renamed', async () => {
  await seed(golden);
  await renameWorkspace(golden.id, 'Mine');
  expect(await saveWorkspace({ ...golden, revision: 'first tab' }, golden.revision)).toBe(true);
  expect(await saveWorkspace({ ...golden, revision: 'second tab' }, golden.revision)).toBe(false);
  expect(await listWorkspaces()).toMatchObject([{ name: 'Mine', revision: 'first tab' }]);
});

test('only untouched workspaces and unused tokenizers make room', async () => {
  await seed(golden);
  for (let at = 0; at < 12; at++) {
    await saveWorkspace(
      { ...golden, id: `${at}`, datasetName: `${at}`, touched: false, savedMs: at, ownTokenizer: undefined },
      undefined,
    );
    await saveOwnTokenizer({
      key: at === 0 ? golden.ownTokenizer : `key ${String(at).padStart(2, '0')}`,
      name: 'own',
      files: {},
    });
  }
  expect((await listWorkspaces()).map(({ id }) => id)).toEqual([golden.id, '11', '10', '9', '8', '7', '6', '5', '4']);
  const kept = await Promise.all([golden.ownTokenizer, 'key 01', 'key 11'].map(readOwnTokenizer));
  expect(kept.map(Boolean)).toEqual([true, false, true]);
});

test.each([
  [{}, undefined],
  [{ path: 'other.jsonl' }, 'It was made with chats.jsonl.'],
  [{ size: 1201 }, 'chats.jsonl had 1.2 kB, and its size has changed.'],
  [{ modifiedMs: 1 }, 'chats.jsonl has the same size, but another date.'],
])('a file that differs by %j is told apart', (change, difference) => {
  expect(fileDifference(golden.files, [{ ...golden.files[0], ...change }])).toBe(difference);
});

test('results are bounded, and belong to the build that made them', async () => {
  const note = (key: string, usedMs: number) => ({ key, usedMs, build: 'a', byteCount: 120e6, signedIn: key === '4' });
  for (let at = 0; at < 5; at++) await keepResult(note(`${at}`, at), Int32Array.of(at));
  expect(await readResult('0', 'a')).toBeUndefined();
  expect(await readResult('1', 'b')).toBeUndefined();
  await removeResults(({ signedIn }) => signedIn);
  expect([await readResult('3', 'a'), await readResult('4', 'a')]).toEqual([Int32Array.of(3), undefined]);
});

test('a result whose value could not be written is never taken from another build', async () => {
  const note = (build) => ({ key: 'same', build, byteCount: 1, usedMs: 1, signedIn: false });
  await keepResult(note('old'), 'old value');
  await expect(keepResult(note('new'), () => 'no store takes a function')).rejects.toThrow('storage');
  expect(await readResult('same', 'new')).toBeUndefined();
});
