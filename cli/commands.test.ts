import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { startHub } from '../e2e/hub/server';
import { useHub } from '../e2e/hub/use-hub';
import { tinyTokenizerJson } from '../e2e/support/tiny-tokenizer';
import { batchglass, COMMAND, COMMAND_ENV, folderWith } from '../testing/command';

const lines = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
// With the tiny tokenizer, ` the` is one token and every other byte is one.
const PAIRS = [
  { prompt: 'a the', completion: 'b' },
  { prompt: 'cdefghij', completion: '<img src=x> [k](http://l) \u001b[2J' },
];
const FILES = {
  'pairs.jsonl': lines(PAIRS),
  'data/train.jsonl': lines([{ text: 'a the' }, { text: 'bb' }, { text: 'c the the' }]),
  'data/test.jsonl': lines([{ text: 'bb' }]),
  'tiny/tokenizer.json': tinyTokenizerJson(),
  'tiny/tokenizer_config.json': JSON.stringify({ eos_token: '</s>', pad_token: '</s>' }),
  'broken/tokenizer.json': '{"version": "1.0", "model": 3}',
  'newer.json': JSON.stringify({ format: 'batchglass-recipe', version: 99 }),
};
const TINY = ['--set', 'tokenizer=tiny'];
const read = (folder: string, name: string) => readFileSync(join(folder, name), 'utf8');
const rowsIn = (folder: string, name: string) =>
  read(folder, name)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const emptyHub = await startHub();

test('a stored split that a step divides is not taken for a part whose name it holds', async () => {
  const folder = folderWith({
    'data/README.md':
      '---\nconfigs:\n- config_name: default\n  data_files:\n  - split: train_raw\n    path: a.jsonl\n---\n',
    'data/a.jsonl': FILES['data/train.jsonl'],
  });
  const steps = JSON.stringify([{ kind: 'split', shares: { train: 0.7, test: 0.3 }, seed: 0 }]);
  const { stderr } = await batchglass(folder, ['check', 'data', '--set', 'split=train_raw', '--set', `steps=${steps}`]);
  expect(stderr).toContain('Only the split train is read, and not test.');
});

describe('check', () => {
  const folder = folderWith(FILES);
  afterAll(() => emptyHub.close());
  const cut = ['check', 'pairs.jsonl', ...TINY, '--set', 'length=6'];

  test('prints one object, and fails on an error', async () => {
    const { code, stdout } = await batchglass(folder, [...cut, '--json', '--report', 'out/report.html']);
    expect(code).toBe(1);
    const totalTokens = 2 + 1 + 8 + PAIRS[1].completion.length;
    expect(JSON.parse(stdout)).toMatchObject({
      version: 1,
      rows: 2,
      totalTokens,
      trainedTokens: 2,
      findings: { answerCut: 1 },
    });
    const html = read(folder, 'out/report.html');
    expect(html).toContain('&#60;img src=x&#62;');
    expect(html).not.toMatch(/<(img|script|link)/);
    expect(html).toMatch(/href="http:\/\/127.0.0.1:7315\/\?v=2&#38;view=batches&#38;length=6"/);
    expect(html).toMatch(/pairs.jsonl<\/td><td>\d+ B .*modified 2/);
  });

  test('prints for a person, and the rows’ text stays text', async () => {
    const template = ['--set', 'text.template=x', '--set', 'text.templateFor=lab/other'];
    const args = [...cut, ...template, '--fail-on', 'never', '--report', 'report.md'];
    const { code, stdout, stderr } = await batchglass(folder, args);
    expect([code, stderr]).toEqual([0, expect.stringContaining('edited for lab/other')]);
    expect(stdout).toMatch(/Answer wholly cut: 1 row/);
    expect(stdout).not.toContain('\u001b');
    expect(read(folder, 'report.md')).toContain(String.raw`\<img src=x\> \[k\](http\://l)`);
  });

  test('reads the Hub with the token, and gives it to nobody else', async () => {
    const hub = await useHub();
    hub.seed('dataset', 'tester/rows', { 'train.jsonl.gz': gzipSync(FILES['data/train.jsonl']) }, { private: true });
    hub.seed('model', 'lab/tiny', { 'tokenizer.json': tinyTokenizerJson() });
    const args = [
      'check',
      '--recipe',
      'https://example.org/?dataset=tester/rows&tokenizer=lab/tiny#search=the',
      '--json',
    ];
    const { stdout } = await batchglass(folder, args, { HF_ENDPOINT: hub.url, HF_TOKEN: hub.issueToken() });
    expect(JSON.parse(stdout)).toMatchObject({ rows: 2, totalTokens: 5 });
    const elsewhere = hub.requests.filter(({ host }) => host === 'cdn');
    expect(elsewhere.length).toBeGreaterThan(0);
    expect(elsewhere.filter(({ headers }) => headers.authorization)).toEqual([]);
  });

  test.concurrent.each([
    [['pairs.jsonl', '--jsno'], "Unknown option '--jsno'"],
    [['pairs.jsonl', ...TINY, '--fail-on', 'all'], '--fail-on takes error, warning or never'],
    [['pairs.jsonl', ...TINY, '--set', 'lenght=5'], 'no parameter named “lenght”'],
    [['pairs.jsonl', ...TINY, '--set', 'length=long'], '“long” is not a whole number'],
    [['pairs.jsonl', ...TINY, '--set', 'column=promt'], 'no text column named “promt”. Choose from'],
    [['pairs.jsonl', '--set', 'steps=[{"kind":"chat"},{"kind":"mend"}]'], 'steps.1.kind: Its kind must be one of chat'],
    [['pairs.jsonl', '--recipe', 'newer.json'], 'version 99 recipe'],
    [['pairs.jsonl', ...TINY, '--recipe', 'http://127.0.0.1/recipe.json'], 'not a link'],
    [['pairs.jsonl', ...TINY, '--set', 'sequences.eosToken=<eos>'], 'must be exactly one token'],
    [['pairs.jsonl', 'tiny', '--set', 'tokenizer=lab/absent'], 'lab/absent'],
    [['missing.csv', ...TINY], 'missing.csv: there is no such file'],
    [['pairs.jsonl', '--set', 'tokenizer=broken'], 'tokenizer.json'],
    [['pairs.jsonl'], 'There is no tokenizer'],
    // A recipe may come from a stranger, so what it names is never a path.
    [['pairs.jsonl', '--recipe', '?tokenizer=tiny/tokenizer.json'], 'tiny/tokenizer.json'],
    [['--recipe', `?url=file://${folder}/pairs.jsonl`, ...TINY], 'file://'],
  ])('%j exits 2 with one message', async (args, message) => {
    const { code, stdout, stderr } = await batchglass(folder, ['check', ...args], { HF_ENDPOINT: emptyHub.url });
    expect([code, stdout]).toEqual([2, '']);
    expect(stderr).toContain(message);
    expect(stderr.match(/batchglass:/g)).toHaveLength(1);
  });
});

describe('run', () => {
  test('writes rows and sequences for each split, and trains', async () => {
    const folder = folderWith(FILES);
    const sort = ['--set', 'query.sort={"column": "tokens", "descending": true}'];
    const outputs = ['--rows', 'out/{split}.jsonl', '--sequences', 'out/{split}-ids.jsonl', '--trained', 'out/trained'];
    const settings = [
      ...TINY,
      ...sort,
      '--set',
      'sequences.padding=none',
      '--set',
      'vocab=262',
      '--set',
      'training.minFrequency=1',
    ];
    const { code, stderr } = await batchglass(folder, ['run', 'data', ...settings, ...outputs]);
    expect(code, stderr).toBe(0);
    expect(rowsIn(folder, 'out/train.jsonl').map(({ text }) => text)).toEqual(['c the the', 'a the', 'bb']);
    expect(rowsIn(folder, 'out/test-ids.jsonl')[0].input_ids).toEqual([98, 98, 259]);
    expect(Object.keys(JSON.parse(read(folder, 'out/trained/tokenizer.json')).model.vocab)).toHaveLength(262);
  });

  test('never overwrites an input, and writes nothing unless it writes all', async () => {
    const folder = folderWith(FILES);
    symlinkSync('pairs.jsonl', join(folder, 'same.jsonl'));
    const before = readdirSync(folder);
    const { code, stderr } = await batchglass(folder, [
      'run',
      'pairs.jsonl',
      ...TINY,
      '--rows',
      'new/rows.csv',
      '--sequences',
      'same.jsonl',
    ]);
    expect([code, readdirSync(folder), read(folder, 'pairs.jsonl')]).toEqual([2, before, FILES['pairs.jsonl']]);
    expect(stderr).toContain('same.jsonl: This is an input');
  });

  test('Ctrl+C stops it, and leaves nothing behind', async () => {
    const folder = folderWith({ ...FILES, 'long.jsonl': lines([{ text: 'a'.repeat(1000) }]).repeat(1000) });
    const endless = ['--set', 'sequences.repeats=1000', '--sequences', 'out/ids.jsonl'];
    const before = readdirSync(folder);
    const child = spawn(process.execPath, [COMMAND, 'run', 'long.jsonl', ...TINY, ...endless], {
      cwd: folder,
      env: COMMAND_ENV,
    });
    await vi.waitFor(
      () => expect(readdirSync(join(folder, 'out'))).toEqual([expect.stringMatching(/^\..*part$/)]),
      50_000,
    );
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
    expect(readdirSync(folder)).toEqual(before);
  });
});

test('a folder named like a command opens, unless an option of the command is given', async () => {
  const folder = folderWith({
    'run/train.jsonl': FILES['data/train.jsonl'],
    'run/test.jsonl': FILES['data/test.jsonl'],
  });
  const child = spawn(process.execPath, [COMMAND, 'run', '--port', '0', '--no-open'], {
    cwd: folder,
    env: COMMAND_ENV,
  });
  const [printed] = await once(child.stdout, 'data');
  child.kill();
  expect(String(printed)).toMatch(/Batchglass is at .*\?local/);
  const { code, stderr } = await batchglass(folder, ['run', 'run', '--rows', 'rows.csv', '--rows', 'rows.jsonl']);
  expect([code, read(folder, 'rows.jsonl')]).toEqual([0, FILES['data/train.jsonl']]);
  expect(stderr).toContain('rows.csv: Only the split train is read, and not test.');
});
