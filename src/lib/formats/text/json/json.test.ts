import { describe, expect, test } from 'vitest';
import { readTextFile } from '../../../../../testing/text-files';
import { parseJson } from '../../../json/parse';

const lines = (...values: string[]) => values.map((value) => `{"a": ${value}}\n`).join('');

describe('JSON Lines', () => {
  test.each([
    ['integer', ['1', 'null', '9007199254740993']],
    ['float', ['1.5', 'NaN', '-Infinity', '-0.0']],
    ['string', ['"007"', '""', 'null', '"\\ud83d\\ude00 é"']],
    ['list', ['[]', '[1, null]', 'null']],
    ['struct', ['{"x": null, "y": [1.0]}', 'null', '{"x": "s", "y": []}']],
    ['json', ['1', '"1"', 'true']],
    ['json', ['9007199254740993', '0.5']],
    ['json', ['123456789012345678901234567890']],
    ['json', ['[1, 2.0]']],
    ['json', ['{"x": 1}', '{"x": 1.0}']],
    ['json', ['{"x": 1, "y": 2}', '{"y": 2, "x": 1}']],
    ['json', ['[{"role": "user"}, {"role": "tool", "id": 1}]']],
    ['json', ['{}']],
  ])('keeps every value in a column of kind %s: %j', async (kind, values) => {
    const { kinds, rows } = await readTextFile('a.jsonl', lines(...values));
    expect(kinds).toEqual([kind]);
    expect(rows).toEqual(values.map((value) => [parseJson(value)]));
  });

  test('widens integers to floats in a plain column', async () => {
    expect((await readTextFile('a.jsonl', lines('1', '2.5'))).rows).toEqual([[1], [2.5]]);
  });

  test('makes a column of a key on the last line, and widens for it', async () => {
    const { names, rows } = await readTextFile('a', `${'{"a": 1}\n'.repeat(90_000)}{"__proto__": 2, "a": "x"}`);
    expect(names).toEqual(['a', '__proto__']);
    expect([rows.length, rows[0], rows.at(-1)]).toEqual([90_001, [1n, null], ['x', 2n]]);
  });

  test('marks a malformed line with its place and cause, and reads the rest', async () => {
    const deep = `{"a": ${'['.repeat(201)}${']'.repeat(201)}}`;
    const { rows, faults, warnings } = await readTextFile(
      'a.jsonl',
      `{"a": 1\r\n\r\n{"a": 2}\r\n${deep}\r\n{"a": 3}\r\n{"a`,
    );
    expect(rows).toEqual([[null], [2n], [null], [3n], [null]]);
    expect(faults.get(0)).toMatch(/^a\.jsonl, line 1: Invalid JSON at character 8.*It reads “{"a": 1”/);
    expect(faults.get(2)).toMatch(/line 4: JSON is nested more than 200 deep/);
    expect(faults.get(4)).toMatch(/line 6/);
    expect(warnings).toEqual([expect.stringContaining('3 rows could not be read')]);
  });

  test('puts records that are not objects in a column of their own', async () => {
    expect(await readTextFile('a', '[1]\n[2, 3]\n')).toMatchObject({ names: ['value'], rows: [[[1n]], [[2n, 3n]]] });
  });

  test('warns of half a surrogate pair', async () => {
    const { warnings } = await readTextFile('a.jsonl', lines('"\\ud83d\\ude00"', '"\\ud83d"', '"\\ude00"'));
    expect(warnings).toEqual([expect.stringMatching(/surrogate pair in 2 rows.*line 2/)]);
  });
});

describe('JSON', () => {
  test.each([
    ['an array', '[{"a": "]\\""}, {"a": "\\\\"}]'],
    ['an array with an item a line', '[\n{"a": "]\\""},\n{"a": "\\\\"}\n]\n'],
    ['an array with a last comma', '[{"a": "]\\""}, {"a": "\\\\"},]'],
    ['an object that holds one', '{"tags": ["x", "y"], "data": [{"a": "]\\""}, {"a": "\\\\"}], "n": 2}'],
    ['objects one after another', '{\n "a": "]\\""\n}\n{\n "a": "\\\\"\n}\n'],
    ['JSON Lines', '{"a": "]\\""}\n{"a": "\\\\"}\n'],
  ])('reads %s under any name', async (_, content) => {
    for (const name of ['rows', 'rows.json', 'rows.csv']) {
      expect(await readTextFile(name, content), name).toMatchObject({ names: ['a'], rows: [[']"'], ['\\']] });
    }
  });

  test('names the keys that it leaves out, and reads another on request', async () => {
    const content = '{"version": 1, "train": [{"a": 1}, {"a": 2}], "test": [{"b": 3}]}';
    const guessed = await readTextFile('a.json', content);
    expect(guessed.options.field).toBe('train');
    expect(guessed.warnings.join()).toMatch(/before.*"version".*after.*"test"/);
    expect((await readTextFile('a.json', content, { field: 'test' })).rows).toEqual([[3n]]);
    expect((await readTextFile('a.json', content, { field: '' })).names).toEqual(['version', 'train', 'test']);
    await expect(readTextFile('a.json', content, { field: 'dev' })).rejects.toThrow(
      'These keys hold one: "train", "test"',
    );
  });

  test('reads one line of JSON Lines as one row, though it holds an array', async () => {
    expect((await readTextFile('a.jsonl', '{"messages": [{"role": "user"}]}\n')).names).toEqual(['messages']);
  });

  test('marks a bad item of an array', async () => {
    const { rows, faults } = await readTextFile('a.json', '[{"a": 1}, {"a": nope}, {"a": 3}]');
    expect(rows).toEqual([[1n], [null], [3n]]);
    expect(faults.get(1)).toMatch(/line 1, item 2: Invalid JSON/);
  });

  test.each(['[{"a": 1}, {"a": 2}', '[{"a": 1}, {"a', '[1, 23', '{"data": [{"a": 1}]'])(
    'refuses %s as cut short',
    async (content) => {
      await expect(readTextFile('a.json', content)).rejects.toThrow(/^a\.json, line 1: .*cut short/);
    },
  );

  test('keeps the rows of a long array that is cut short, and marks the end', async () => {
    const { rows, faults, warnings } = await readTextFile('a.json', `[${'{"a": 1},\n'.repeat(80_000)}{"a"`);
    expect([rows.length, rows[79_999]]).toEqual([80_001, [1n]]);
    expect(Array.from(faults)).toEqual([[80_000, expect.stringMatching(/from line 80001: .*cut short/)]]);
    expect(warnings).toEqual([faults.get(80_000)]);
  });
});
