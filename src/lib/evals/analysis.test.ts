import { describe, expect, test } from 'vitest';
import { evalLog, header, logAt, sample, sampleLogPath } from '../../../testing/eval-logs';
import { openLogs } from '../../../testing/eval-tables';
import { scoreDistribution } from './distribution';
import { groupableFields, groupScores } from './groups';
import { scoreNumber } from './scores';
import { estimateRows, isFailure } from './scoring';
import { differingSettings } from './sides';
import { quantileBins } from './statistics';

const epochs = (id: number | string, ...scores: unknown[]) =>
  scores.map((score, at) => sample(id, score, { epoch: at + 1 }));
const stopped = { limit: { type: 'token', limit: 100 } };

test("scores count as in Inspect's value_to_float", () => {
  const values = ['C', 'P', 'I', 'N', 'Yes', 'FALSE', ' 2.5e1', true, 3n, 0.25];
  expect(values.map(scoreNumber)).toEqual([1, 0.5, 0, 0, 1, 0, 25, 1, 3, 0.25]);
  expect(['c', '', '0x10', 'constructor', [1n]].map(scoreNumber)).toEqual(Array(5).fill(undefined));
});

test('means and errors equal those that Inspect recorded', async () => {
  const logs = await openLogs(logAt(sampleLogPath('baseline')), logAt(sampleLogPath('tuned')));
  for (const [score, metric] of [
    ['match', 'accuracy'],
    ['brevity', 'mean'],
  ]) {
    const { sides } = await logs.analysis({ score });
    expect(sides).toHaveLength(2);
    for (const { runs, rows } of sides) {
      const recorded = (name: string) =>
        runs[0]!.metrics.find((own) => own.score === score && own.name === name)!.value;
      expect(estimateRows(rows)).toEqual({
        count: 72,
        mean: expect.closeTo(recorded(metric!), 12),
        standardError: expect.closeTo(recorded('stderr'), 12),
      });
    }
  }
});

test('errors and limits are counted apart from wrong answers', async () => {
  const cut = {
    ...sample(3, 'I'),
    output: { choices: [{ message: { role: 'assistant', content: '…' }, stop_reason: 'max_tokens' }] },
  };
  const logs = await openLogs(
    evalLog('run.eval', [
      sample(1, 'C', stopped),
      sample(2, 'I'),
      cut,
      sample(4, 'I', { limit: { type: 'message', limit: 5 } }),
      sample(5, undefined, { error: { message: 'Down.' } }),
      sample(6),
      sample(7, 'refusal'),
    ]),
  );
  const { rows } = await logs.analysis();
  expect(rows.map(({ outcome }) => outcome)).toEqual([
    'correct',
    'wrong',
    'token limit',
    'other limit',
    'error',
    'unscored',
    'wrong',
  ]);
  expect(rows.map(isFailure)).toEqual([false, true, true, true, true, false, true]);
  expect(estimateRows(rows)).toMatchObject({ count: 5, mean: 0.2 });
  expect(estimateRows((await logs.analysis({ skipLimited: true })).rows)).toMatchObject({ count: 2, mean: 0 });
});

test('a score that is never a number has a distribution, but no mean', async () => {
  const { rows } = await (await openLogs(evalLog('run.eval', epochs(1, 'calm', 'rude', 'calm')))).analysis();
  expect(estimateRows(rows).count).toBe(0);
  expect(scoreDistribution([rows], 'match')).toEqual([
    { label: 'calm', counts: [2] },
    { label: 'rude', counts: [1] },
  ]);
});

test('a histogram holds every row once', async () => {
  const { rows } = await (
    await openLogs(
      evalLog(
        'run.eval',
        Array.from({ length: 21 }, (_, id) => sample(id, id / 20)),
      ),
    )
  ).analysis();
  expect(scoreDistribution([rows], 'match').map(({ counts }) => counts[0])).toEqual([2, 2, 2, 2, 2, 2, 2, 2, 2, 3]);
});

test('a run outside the comparison that lacks the chosen score is judged by its own', async () => {
  const other = evalLog('c.eval', [sample(1, 'C', { scores: { judge: { value: 'I' } } })], header('mock/one', 'essay'));
  const { score, rows } = await (
    await openLogs(evalLog('a.eval', [sample(1, 'C')]), evalLog('b.eval', [sample(1)]), other)
  ).analysis();
  expect([score, rows.map(({ outcome }) => outcome)]).toEqual(['match', ['correct', 'unscored', 'wrong']]);
});

describe('comparing', () => {
  const before = [
    ...epochs(1, 'C', 'I'),
    ...epochs(2, 'C', 'C'),
    ...epochs(3, 0.1, 0.2, 0.3),
    sample(4, 'C'),
    sample(5, 'I'),
    sample(7, 'I'),
  ];
  const after = [
    ...epochs(1, 'C', 'C', 'C'),
    sample(2, 'I', { target: 'no' }),
    ...epochs(3, 0.3, 0.2, 0.1),
    sample(5, undefined, { error: { message: 'Down.' } }),
    sample(6, 'C'),
    sample('7', 'C', { input: [{ id: 'new', role: 'user', content: 'Question 7' }], target: ['yes'] }),
  ];
  const open = () => openLogs(evalLog('a.eval', before), evalLog('b.eval', after, header('mock/two')));

  test('samples are joined by id, with their epochs averaged first', async () => {
    const { comparison, sides } = await (await open()).analysis();
    const changes = Object.fromEntries(comparison!.pairs.map(({ id, change }) => [id, change]));
    expect(changes).toEqual({
      1: 'improved',
      2: 'regressed',
      3: 'unchanged',
      4: 'missing',
      5: 'missing',
      6: 'missing',
      7: 'improved',
    });
    // The differences are 0.5, −1, 0 and 1: their squared deviations from 0.125 add up to 2.1875.
    expect(comparison!.difference).toEqual({
      count: 4,
      mean: 0.125,
      standardError: expect.closeTo(Math.sqrt(2.1875 / 3 / 4), 12),
    });
    expect(comparison!.pairs.flatMap(({ id, mismatches }) => mismatches.map((field) => [id, field]))).toEqual([
      ['2', 'target'],
    ]);
    expect(differingSettings(sides[0]!, sides[1]!)).toEqual([
      { name: 'model', baseline: '"mock/one"', candidate: '"mock/two"' },
    ]);
  });

  test('another image or other choices make another input', async () => {
    const asked = (image: string) => [
      {
        role: 'user',
        content: [
          { type: 'text', text: 'What?' },
          { type: 'image', image },
        ],
      },
    ];
    const run = (name: string) =>
      evalLog(name, [sample(1, 'C', { input: asked(name) }), sample(2, 'C', { choices: [name] })]);
    const { comparison } = await (await openLogs(run('a.eval'), run('b.eval'))).analysis();
    expect(comparison!.pairs.map(({ mismatches }) => mismatches)).toEqual([['input'], ['input']]);
  });

  test('equal ids of different tasks are not joined, and a model can be one side', async () => {
    const run = (model: string, task: string, score: string) =>
      evalLog(`${model}-${task}.eval`, [sample(1, score)], header(model, task));
    const logs = await openLogs(
      run('old', 'sums', 'I'),
      run('old', 'spelling', 'C'),
      run('new', 'sums', 'C'),
      run('new', 'spelling', 'C'),
    );
    const changes = async (baseline?: string, candidate?: string) =>
      (await logs.analysis({ baseline, candidate })).comparison!.pairs.map(({ task, change }) => `${task} ${change}`);
    expect(await changes()).toEqual(['spelling unchanged']);
    expect(await changes('model:old', 'model:new')).toEqual(['sums improved', 'spelling unchanged']);
    expect(await changes('log:old-sums.eval', 'log:new-spelling.eval')).toEqual(['sums missing', 'spelling missing']);
    expect(await changes('log:old-sums.eval', 'log:gone.eval')).toEqual(['sums improved']);
  });
});

describe('grouping', () => {
  test('by a metadata field, counting samples rather than epochs', async () => {
    const topic = (name: string) => ({ metadata: { same: 1, topic: name } });
    const samples = [
      sample(1, 'C', topic('b')),
      sample(1, 'I', { ...topic('b'), epoch: 2 }),
      sample(2, 'C', topic('b')),
      sample(3, 'I', topic('a')),
      sample(4, 'C'),
    ];
    const { rows } = await (await openLogs(evalLog('run.eval', samples))).analysis();
    expect(groupableFields(rows.map(({ facts }) => facts))).toEqual(['topic', 'same']);
    expect(groupScores([rows], 'metadata.topic').groups.map(({ label, estimates }) => [label, estimates[0]])).toEqual([
      ['a', { count: 1, mean: 0, standardError: NaN }],
      ['b', { count: 2, mean: 0.75, standardError: 0.25 }],
      ['(none)', { count: 1, mean: 1, standardError: NaN }],
    ]);
  });

  test('by output length in code points', async () => {
    const samples = [
      sample(1, 'C', { output: '🙂🙂' }),
      sample(2, 'I', { output: 'ab' }),
      sample(3, 'I', { output: 'abc' }),
    ];
    const { rows } = await (await openLogs(evalLog('run.eval', samples))).analysis();
    expect(groupScores([rows], 'length').groups.map(({ label, estimates }) => [label, estimates[0]!.mean])).toEqual([
      ['2', 0.5],
      ['3', 0],
    ]);
  });

  test('ranges never part equal values', () => {
    expect(quantileBins([1, 1, 1, 1, 2, 3, 4, 5], 3)).toEqual([
      { min: 1, max: 1 },
      { min: 2, max: 3 },
      { min: 4, max: 5 },
    ]);
  });
});
