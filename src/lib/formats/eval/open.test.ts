import { describe, expect, test } from 'vitest';
import {
  damage,
  evalLog,
  header,
  logAt,
  logEntries,
  sample,
  sampleLogPath,
  zipOf,
} from '../../../../testing/eval-logs';
import { openLogs, plain } from '../../../../testing/eval-tables';
import { blobSource } from '../../bytes/blob';
import { rowHash } from '../../random';
import { openEvalLog } from './open';
import { looksLikeJsonLog } from './sniff';

const three = [sample(1, 'C'), sample(2, 'I', { output: 'The second answer.' }), sample(3, 'C')];
const jsonLog = (text: string) => ({ name: 'run.json', content: new TextEncoder().encode(text) });
const jsonOf = (samples: unknown[], head: object = header()) => JSON.stringify({ ...head, samples }, null, 2);

describe('order and ids', () => {
  test('rows run by epoch and then by id, as numbers', async () => {
    const samples = [sample(10, 'C', { epoch: 10 }), sample(10), sample(2, 'C', { epoch: 2 }), sample(2), sample(-1)];
    for (const log of [evalLog('run.eval', samples), jsonLog(jsonOf(samples))]) {
      const { column } = await openLogs(log);
      expect([column('epoch'), column('id')]).toEqual([
        [1, 1, 1, 2, 10],
        [-1, 2, 10, 2, 10],
      ]);
    }
  });

  test('string ids keep their spelling, slashes and all', async () => {
    const ids = ['007', 'HumanEval/0', 'a_epoch_1/b', 'x_epoch_2', '../up'];
    const { column } = await openLogs(
      evalLog(
        'run.eval',
        ids.map((id) => sample(id)),
      ),
    );
    expect(column('id')).toEqual(['../up', '007', 'HumanEval/0', 'a_epoch_1/b', 'x_epoch_2']);
    expect(column('input')).toEqual(column('id').map((id) => `Question ${String(id)}`));
    expect((await openLogs(evalLog('run.eval', [sample('10'), sample('9')]))).column('id')).toEqual(['9', '10']);
  });
});

test("a sample's own id counts where its entry is named for another", async () => {
  const { 'samples/2_epoch_1.json': second, ...others } = logEntries(three);
  const { rows } = await openLogs(zipOf('run.eval', { ...others, 'samples/9_epoch_4.json': second }));
  expect(rows[2]).toMatchObject({ id: 2, epoch: 1, input: 'Question 2' });
});

describe('columns', () => {
  test('a scorer first seen in the last sample or the last log has its column', async () => {
    const late = sample(30, 'C', { scores: { late: { value: 0.5 }, parts: { value: { tone: true } } } });
    const first = evalLog('a.eval', [...Array.from({ length: 29 }, (_, id) => sample(id, 'C')), late]);
    const { rows } = await openLogs(first, evalLog('b.eval', [sample(1, 'I', { scores: { other: { value: 3 } } })]));
    expect(rows[29]).toMatchObject({ score_match: null, score_late: 0.5, 'score_parts.tone': true, score_other: null });
    expect(rows[30]).toMatchObject({ log: 'b.eval', score_other: 3 });
  });

  test('a log without samples leaves the types of the others alone', async () => {
    const { table, column } = await openLogs(evalLog('empty.eval', []), evalLog('run.eval', three));
    expect(column('id')).toEqual([1, 2, 3]);
    expect(table.status().warnings).toEqual(['empty.eval: The log holds 0 samples.']);
  });

  test('bare NaN is unscored, and infinities and large integers stay as they are', async () => {
    const text = jsonOf([
      sample(1, 'C'),
      sample(2, '@nan', { metadata: { low: '@-Infinity', big: '@12345678901234567890' } }),
    ]);
    const { rows } = await openLogs(jsonLog(text.replace('"@nan"', 'NaN').replace(/"@([^"]+)"/g, '$1')));
    expect(rows[1]).toMatchObject({ score_match: null, metadata: { low: '-Infinity', big: '12345678901234567890' } });
  });

  test('attachments are put back, and a reference to none stays as text', async () => {
    const messages = ['attachment://a', 'tc://b', 'attachment://gone'].map((content) => ({ role: 'user', content }));
    const { rows } = await openLogs(
      evalLog('run.eval', [sample(1, 'C', { messages, attachments: { a: 'one', b: 'two' } })]),
    );
    expect(rows[0]!.messages).toMatchObject([{ content: 'one' }, { content: 'two' }, { content: 'attachment://gone' }]);
  });

  test("an old log's one score takes its name from the header", async () => {
    const old = { ...sample(1), scores: undefined, score: { value: 'C' } };
    const head = {
      ...header(),
      version: 1,
      results: { scorer: { name: 'judge' }, metrics: { accuracy: { value: 1 } } },
    };
    const { rows, set } = await openLogs(jsonLog(jsonOf([old], head)));
    expect(rows[0]).toMatchObject({ score_judge: 'C' });
    expect((await set.runs())[0]!.metrics).toMatchObject([{ score: 'judge', name: 'accuracy', value: 1 }]);
  });

  test('pooled inputs of model events are put back in the transcript', async () => {
    const pool = ['a', 'b', 'attachment://c'].map((content) => ({ role: 'user', content }));
    const events = [
      {
        event: 'model',
        input: [],
        input_refs: [
          [0, 1],
          [2, 3],
        ],
      },
    ];
    for (const pools of [{ events_data: { messages: pool, calls: [] } }, { message_pool: pool }]) {
      const { set } = await openLogs(
        evalLog('run.eval', [sample(1, 'C', { events, ...pools, attachments: { c: 'long' } })]),
      );
      expect(plain((await set.transcript(0)).sample)).toMatchObject({
        events: [{ input: [{ content: 'a' }, { content: 'long' }] }],
      });
    }
  });
});

test('an unfinished log lists the samples that its journal has not reached', async () => {
  const entries = logEntries([sample(1, 'C'), sample(2, 'C', { scores: { late: { value: 1 } } })]);
  const journal = { '_journal/summaries/1.json': (entries['summaries.json'] as unknown[]).slice(0, 1) };
  delete entries['header.json'];
  delete entries['summaries.json'];
  const { table, column } = await openLogs(zipOf('run.eval', { ...entries, ...journal }));
  expect(column('score_late')).toEqual([null, 1]);
  expect(table.status().warnings).toEqual(['run.eval: The run has not finished. The log holds 2 samples.']);
});

test('a large log gives its first rows before its summaries are read', async () => {
  const noise = (id: number) => Array.from({ length: 300 }, (_, at) => rowHash(id, at).toString(36)).join(' ');
  const samples = Array.from({ length: 1500 }, (_, id) => sample(id, id < 1499 ? 1 : 0.5, { target: noise(id) }));
  const source = blobSource('run.eval', new Blob([evalLog('run.eval', samples).content]));
  let readBytes = 0;
  const read = (start: number, end: number) => ((readBytes += end - start), source.read(start, end));
  const table = await openEvalLog({ ...source, read });
  const { batch } = await table.take([1499, 0, 1]);
  expect(batch.getChild('input')!.toArray()).toEqual(['Question 1499', 'Question 0', 'Question 1']);
  expect(table.status()).toMatchObject({ rowCount: 1500, complete: false });
  expect(readBytes / source.size).toBeLessThan(0.05);

  await table.index();
  expect(Array.from((await table.take([0, 1499])).batch.getChild('score_match')!)).toEqual([1, 0.5]);
});

test('a .json log larger than one read is found whole', async () => {
  const text = '"\\ ]}, é🙂'.repeat(30_000);
  const samples = Array.from({ length: 45 }, (_, id) => sample(id, 'C', { input: text + id }));
  const { column, faults } = await openLogs(jsonLog(jsonOf(samples)));
  expect(faults).toEqual([]);
  expect(column('input').map((input, id) => input === text + id)).toEqual(samples.map(() => true));
});

describe('a damaged sample is one marked row', () => {
  const withSecond = (stored: unknown) => zipOf('run.eval', { ...logEntries(three), 'samples/2_epoch_1.json': stored });
  const chunked = (parts: Record<string, unknown>) => {
    const entries = logEntries(three);
    delete entries['samples/2_epoch_1.json'];
    for (const [path, part] of Object.entries(parts)) entries[`samples/2_epoch_1/${path}`] = part;
    return zipOf('run.eval', entries);
  };
  const shell = { id: 2, epoch: 1, message_refs: [[0, 2]] };

  test.each([
    ['a changed byte', damage(zipOf('run.eval', logEntries(three), { stored: true }), 'second answer'), 'checksum'],
    ['cut JSON', withSecond('{"id": 2, "input": "Quest'), 'cut off'],
    ['invalid JSON', withSecond('{"id": 2, "input": tru}'), 'Invalid JSON'],
    ['a list', withSecond([]), 'not a JSON object'],
    ['another object', withSecond({ name: 'x' }), 'not a sample'],
    ['a lost first chunk', chunked({ 'sample.json': shell, 'messages/1.json': [{}] }), 'messages/0.json is missing'],
    ['a lost last chunk', chunked({ 'sample.json': shell, 'messages/0.json': [{}] }), 'messages/1.json is missing'],
    ['a lost shell', chunked({ 'messages/0.json': [] }), 'sample.json is missing'],
    ['invalid JSON in a .json log', jsonLog(jsonOf(three).replace('"Question 2"', 'Question')), 'Invalid JSON'],
  ])('%s', async (_, log, cause) => {
    const { column, faults, set, analysis } = await openLogs(log);
    expect(column('id')).toEqual([1, 2, 3]);
    expect(column('input')).toEqual(['Question 1', null, 'Question 3']);
    expect(faults).toEqual([
      { rowId: 1, message: expect.stringMatching(new RegExp(`^${log.name}, sample.*2.*${cause}`)) },
    ]);
    expect((await analysis()).rows.map(({ outcome }) => outcome)).toEqual(['correct', 'damaged', 'correct']);
    await expect(set.transcript(1)).rejects.toThrow(cause);
  });

  test('in zstd, wherever the byte is', async () => {
    const { name, content } = logAt(sampleLogPath('tuned'));
    const start = Buffer.from(content).indexOf('samples/5_epoch_1.json') + 22;
    for (const offset of [0, 4, 5, 7, 9, 40, 900]) {
      const bytes = Uint8Array.from(content);
      bytes[start + offset]! ^= 0x55;
      const table = await openEvalLog(blobSource(name, new Blob([bytes])));
      expect(
        (await table.take([3, 4, 5])).faults.map(({ index }) => index),
        `byte ${offset}`,
      ).toEqual([1]);
    }
  });
});

describe('a name that is damaged in the zip’s directory', () => {
  const entries = logEntries(three);
  delete entries['samples/3_epoch_1.json'];
  entries['samples/3_epoch_1/sample.json'] = { id: 3, epoch: 1, input: 'Question 3' };
  entries['samples/3_epoch_1/metadata.json'] = { topic: 'kept' };
  const whole = zipOf('run.eval', entries);
  function renamed(name: string, damaged: string) {
    const content = Buffer.from(whole.content);
    content.write(damaged, content.lastIndexOf(name));
    return { ...whole, content };
  }

  test.each([
    ['samples/2_epoch_1.json', 'sbmples/2_epoch_1.json'],
    ['samples/2_epoch_1.json', 'samples/2_epoch_1.jso/'],
    ['samples/2_epoch_1.json', 'samples/1_epoch_1.json'],
    ['samples/1_epoch_1.json', 'samples/2_epoch_1.json'],
    ['samples/3_epoch_1/metadata.json', 'samples/3_epoch_1/metbdata.json'],
    ['header.json', 'heades.json'],
  ])('loses nothing: %s as %s', async (name, damaged) => {
    const { table, rows } = await openLogs(renamed(name, damaged));
    expect(rows).toEqual((await openLogs(whole)).rows);
    expect(table.status().warnings).toEqual([expect.stringContaining(`${name} as ${damaged}`)]);
  });

  test('marks the row, where it became the name of a sample that is not there', async () => {
    const { faults } = await openLogs(renamed('samples/2_epoch_1.json', 'samples/7_epoch_1.json'));
    expect(faults).toEqual([{ rowId: 2, message: expect.stringContaining('zip header is damaged') }]);
  });
});

describe('a file that is no whole log says so', () => {
  const { content } = evalLog('run.eval', three);
  const json = jsonOf(three);
  test.each([
    [
      { name: 'run.eval', content: content.subarray(0, content.length - 30) },
      /^run.eval: The log was cut off mid-write/,
    ],
    [{ name: 'run.eval', content: content.subarray(0, 100) }, /^run.eval: The log was cut off mid-write/],
    [jsonLog(json.slice(0, json.indexOf('Question 3'))), /^run.json: The log was cut off mid-write.* 2 whole samples/],
    [jsonLog(json + json), /^run.json, byte .*More JSON follows/],
    [zipOf('photos.zip', { 'a.txt': 'hello' }), /^photos.zip: This zip is not an Inspect log/],
    [
      zipOf('other.eval', { 'header.json': { title: 'x' } }),
      /^other.eval: This zip is not an Inspect log.*describes no eval/,
    ],
  ])('%#', (log, message) => expect(openLogs(log)).rejects.toThrow(message));

  test('a damaged header leaves the samples readable', async () => {
    const { table, rows } = await openLogs(
      zipOf('run.eval', { ...logEntries(three), 'header.json': '{"version": 2,' }),
    );
    expect(rows).toHaveLength(3);
    expect(table.status().warnings).toEqual([expect.stringMatching(/^run.eval, header.json: Invalid JSON/)]);
  });
});

test('a JSON dataset is not taken for a log', () => {
  const sniff = (text: string) => looksLikeJsonLog(jsonLog(text).content);
  expect([jsonOf([]), JSON.stringify(header())].map(sniff)).toEqual([true, true]);
  const others = [
    '{"eval": {"score": 1}}',
    '{"text": "a", "eval": {"run_id": 1}}',
    '[{"version": 2, "eval": {"run_id": 1}}]',
  ];
  expect(others.map(sniff)).toEqual([false, false, false]);
});
