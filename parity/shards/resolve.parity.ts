import fc from 'fast-check';
import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { chooseFiles } from '../../src/lib/dataset/choose';
import layouts from '../../src/lib/dataset/golden/layouts.json';
import { openTable } from '../../src/lib/dataset/open-table';
import { resolveDataset } from '../../src/lib/dataset/resolve';
import { describeColumns } from '../../src/lib/table/columns';
import { type Resolved, resolveFolder } from '../../testing/layouts';
import { python } from '../../testing/python';
import { type Cells, expectCells, fileAt, fileOf, scanAll } from '../../testing/tables';

test('configs and splits are those of datasets, on chosen and on random folders', async () => {
  const word = fc.constantFrom(
    'train',
    'training',
    'val',
    'valid',
    'dev',
    'test',
    'eval',
    'data',
    'x',
    'Test',
    'pretrain',
    '__y',
    '.z',
  );
  const name = fc.oneof(
    word,
    fc.tuple(word, fc.constantFrom('-', '_', '.', ' ', '7', 'q'), word).map((parts) => parts.join('')),
  );
  const path = fc.oneof(
    { weight: 12, arbitrary: fc.array(name, { minLength: 1, maxLength: 3 }).map((parts) => `${parts.join('/')}.csv`) },
    { weight: 8, arbitrary: name.map((stem) => `${stem}.csv`) },
    { weight: 1, arbitrary: word.map((split) => `data/${split}-00000-of-00001.csv`) },
  );
  const random = fc.sample(fc.uniqueArray(path, { minLength: 2, maxLength: 6 }), { seed: 5, numRuns: 80 });
  const folders: Record<string, Record<string, string>> = {
    ...layouts,
    ...Object.fromEntries(
      random.map((paths) => [paths.join(', '), Object.fromEntries(paths.map((file) => [file, '']))]),
    ),
  };
  const expected = await python<Record<string, Resolved | null>>('shards/resolve.py', { input: folders });
  const accepted = Object.keys(folders).filter((key) => expected[key]);
  expect(accepted.length).toBeGreaterThan(80);
  for (const key of accepted) expect(await resolveFolder(folders[key]!), key).toEqual(expected[key]);
});

test("a README's loader settings give the rows that load_dataset gives", async () => {
  // Each file would be guessed another way without its setting.
  const cases = {
    sep: ['a.csv', 'a;b|c\nx;y|z\n', 'sep: "|"'],
    tab: ['a.csv', 'a,b,c\td\nx,y,z\tw\n', String.raw`delimiter: "\t"`],
    header: ['a.csv', 'x,y\nz,w\n', 'header: null'],
    skiprows: ['a.csv', 'p,q\na,b\nx,y\n', 'skiprows: 1'],
    quoting: ['a.csv', 'a,b\n"x",y\n', 'quoting: 3'],
    encoding: ['a.csv', 'a,b\nx,\u00e9\n', 'encoding: cp1251'],
    field: ['a.json', '{"data": [{"a": "x"}, {"a": "y"}], "other": [{"a": "z"}]}', 'field: other'],
    paragraph: ['a.txt', 'one\ntwo\n\nthree', 'sample_by: paragraph'],
    document: ['a.txt', 'one\ntwo\n\nthree', 'sample_by: document'],
  };
  const folders = Object.values(cases).map(([file, content, setting]) => ({
    [file!]: content!,
    'README.md': `---\nconfigs:\n- config_name: default\n  data_files: ${file}\n  ${setting}\n---\n`,
  }));
  const expected = await python<Cells[]>('shards/load_folders.py', { input: folders, env: { HF_HUB_OFFLINE: '1' } });
  for (const [at, name] of Object.keys(cases).entries()) {
    const layout = await resolveDataset(Object.entries(folders[at]!).map(([path, content]) => fileOf(path, content)));
    const { files, readOptions } = chooseFiles(layout, {});
    const { cells } = await scanAll(await openTable({ files, readOptions }));
    // Columns without a header are numbered in another way.
    expect([layout.warnings, Object.values(cells)], name).toEqual([[], Object.values(expected[at]!)]);
  }
});

test('a save_to_disk folder has the splits, values and features that load_from_disk gives', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'batchglass-saved-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const env = { HF_HOME: join(folder, '.home'), HF_HUB_OFFLINE: '1' };
  const expected = await python<Record<string, Cells>>('shards/save_folder.py', { args: [folder], env });
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) =>
    statSync(join(folder, path)).isFile(),
  );
  expect(paths.join()).toContain('cache-');

  const layout = await resolveDataset(paths.map((path) => ({ ...fileAt(join(folder, path)), path })));
  expect(layout.configs[0]!.splits.map(({ name }) => name)).toEqual(Object.keys(expected));
  for (const [split, cells] of Object.entries(expected)) {
    const table = await openTable({ files: chooseFiles(layout, { split }).files, readOptions: {} });
    await expectCells(table, cells);
    const label = { kind: 'label', names: ['no', 'yes'] };
    const types = describeColumns(table.status().schema).map(({ type }) => type);
    expect(types).toEqual([{ kind: 'string' }, label, { kind: 'list', item: label }, { kind: 'image' }]);
  }
});
