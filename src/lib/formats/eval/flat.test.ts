import { expect, test } from 'vitest';
import { evalLog, logEntries, sample, zipOf } from '../../../../testing/eval-logs';
import { openLogs } from '../../../../testing/eval-tables';

test('objects become JSON strings, and lists become lists of them', async () => {
  const [row] = await (
    await openLogs(evalLog('run.eval', [sample(1, 'C', { choices: ['a'], total_time: 1.5 })]))
  ).flat();
  expect(row).toMatchObject({
    id: 1,
    input: 'Question 1',
    scores: '{"match":{"value":"C"}}',
    choices: ['"a"'],
    total_time: 1.5,
  });
  expect((row!.messages as string[])[0]).toBe('{"role":"user","content":"Question 1"}');
});

test('no row and no column is lost, as they are in the datasets loader', async () => {
  const plainOnes = Array.from({ length: 6 }, (_, id) => sample(id));
  const first = evalLog('a.eval', [...plainOnes, sample(6, 'C', { error: { message: 'late' } })]);
  const second = evalLog('b.eval', [sample('Task/0', 'C', { uuid: 'u', target: ['x', 'y'] })]);
  const rows = await (await openLogs(first, second)).flat();
  expect(rows.map(({ id }) => id)).toEqual([0, 1, 2, 3, 4, 5, 6, 'Task/0']);
  expect(rows[6]).toMatchObject({ error: '{"message":"late"}', uuid: null, target: 'yes' });
  expect(rows[7]).toMatchObject({ error: null, uuid: 'u', target: ['"x"', '"y"'] });
});

test('a damaged sample keeps its row, and says why it is empty', async () => {
  const log = zipOf('run.eval', { ...logEntries([sample(1), sample(2)]), 'samples/2_epoch_1.json': '{"id": 2' });
  expect((await (await openLogs(log)).flat())[1]).toMatchObject({
    id: 2,
    epoch: 1,
    input: null,
    error: expect.stringContaining('cut off'),
  });
});
