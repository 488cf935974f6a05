import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { stringifyJson } from '../../src/lib/json/stringify';
import { python } from '../../testing/python';
import { hasTestData, testDataPath } from '../../testing/test-data';
import { readTextFile } from '../../testing/text-files';

const FILES = ['HumanEval.jsonl.gz', 'banking77-test.csv', 'chat-messages.jsonl', 'uspto50k-test.jsonl'];

test.skipIf(!hasTestData).each(FILES)(
  '%s gives the values that Python reads, and so does its zstd copy',
  async (name) => {
    const folder = await mkdtemp(join(tmpdir(), 'batchglass-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    const path = testDataPath('datasets', name);
    const expected = await python<{ names: string[]; rows: string[]; zstdPath: string }>('text/read_rows.py', {
      args: [path, folder],
    });

    for (const file of [path, expected.zstdPath]) {
      const { names, rows, warnings } = await readTextFile('no-extension', await readFile(file));
      expect(names).toEqual(expected.names);
      // As text, so that the order of keys and the difference between 1 and 1.0 count.
      expect(rows.map((row) => stringifyJson(row, { separators: [', ', ': '] }))).toEqual(expected.rows);
      expect(warnings).toEqual([]);
    }
  },
);
