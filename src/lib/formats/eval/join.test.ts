import { expect, test } from 'vitest';
import { evalLog, header, sample, tableFileOf, zipOf } from '../../../../testing/eval-logs';
import { joinLogs } from './join';

const run = (model: string, count = 1) =>
  tableFileOf(
    evalLog(
      'run.eval',
      Array.from({ length: count }, (_, id) => sample(id)),
      header(model),
    ),
  );
const notALog = tableFileOf(zipOf('photos.eval', { 'a.txt': 'hello' }));

test('a newer copy of a run takes its place', async () => {
  const grown = run('one', 2);
  const { files } = await joinLogs([run('one')], [grown]);
  expect(files).toHaveLength(1);
  expect(files[0]).toBe(grown);
});

test('another run of the same name is kept beside it', async () => {
  const { files } = await joinLogs([run('one')], [run('two'), run('three')]);
  expect(files.map(({ source }) => source.name)).toEqual(['run.eval', 'run (2).eval', 'run (3).eval']);
});

test('a log that cannot be read is named, and left out', async () => {
  await expect(joinLogs([run('one')], [notALog])).rejects.toThrow('photos.eval: This zip is not an Inspect log');
  const { files, errors } = await joinLogs([], [notALog, run('one')]);
  expect([files.length, errors.map(({ subject }) => subject)]).toEqual([1, ['photos.eval']]);
});
