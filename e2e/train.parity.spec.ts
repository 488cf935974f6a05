import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { python } from '../testing/python';
import { hasTestData, testDataPath } from '../testing/test-data';
import { wikiPages } from '../testing/wiki-pages';
import { authorize, finishPush, reviewPush } from './hub/actions';
import { expect, test } from './hub/fixture';
import { downloadFrom, jsonLines, openFiles } from './support/app';
import { card, downloadAll, named, probeIds, train } from './support/train';

interface Answer {
  expected: unknown;
  found: unknown;
  tokenizersIds: number[][];
  autoIds: number[][];
}

async function writeFolder(files: Iterable<[string, Uint8Array]>): Promise<string> {
  const folder = test.info().outputPath('tokenizer');
  await mkdir(folder, { recursive: true });
  for (const [name, content] of files) await writeFile(join(folder, name), content);
  return folder;
}

test('a word model from pages of prose equals that of sentencepiece, from the same lines', async ({ page }) => {
  const texts = wikiPages(400);
  await page.goto('/?view=train&train=wikipedia-words');
  await openFiles(page, jsonLines(texts.map((text, id) => ({ id: String(id), title: 'Title', text }))));
  await page.getByText('Save the corpus').click();
  const corpus = String(await downloadFrom(page, named(page, 'Cleaned corpus')));
  const oversize = String(await downloadFrom(page, named(page, 'Oversize paragraphs')));

  await train(page);
  const offer = (await card(page, 'Result')
    .getByRole('button', { name: /^Use [\d,]+$/ })
    .textContent())!;
  await train(page, offer);
  await expect(card(page, 'Result')).not.toContainText('The vocabulary stops');
  const probes = ['ka toka  ﬁ kaü', 'ka 192.168.0.1 to', 'ka never seen to'];
  const ids = await probeIds(page, probes);
  const files = await downloadAll(page);
  expect(await downloadFrom(page, named(page, 'Download tokenizer.model'))).toEqual(
    Buffer.from(files['tokenizer.model']!),
  );

  const answer = await python<Answer & { lines: string[]; oversize: string[]; sentencePieceIds: number[][] }>(
    'text/workflows.py',
    {
      input: {
        preset: 'wikipedia-words',
        folder: await writeFolder(Object.entries(files)),
        texts,
        probes,
        size: Number(offer.replaceAll(/\D/g, '')),
      },
    },
  );
  expect(corpus.split('\n').slice(0, -1)).toEqual(answer.lines);
  expect(oversize).toBe(answer.oversize.map((paragraph) => `${paragraph}\n\n`).join(''));
  expect(answer.found).toEqual(answer.expected);
  expect(answer.sentencePieceIds).toEqual(ids);
  // The one difference, which the card states: two unknown words in a row are two tokens in tokenizer.json.
  const unfused = ids.with(2, ids[2]!.toSpliced(1, 0, 0));
  expect([answer.tokenizersIds, answer.autoIds]).toEqual([unfused, unfused]);
  expect(Buffer.from(files['README.md']!).toString()).toContain('A run of unknown words');
});

test('byte-level BPE on reactions of every split equals that of tokenizers, once pushed', async ({ page, hub }) => {
  test.skip(!hasTestData, 'BATCHGLASS_TEST_DATA names no folder.');
  const lines = (await readFile(testDataPath('datasets', 'uspto50k-test.jsonl'), 'utf8')).trimEnd().split('\n');
  const texts = lines
    .map((line) => JSON.parse(line) as { source: string; target: string })
    .flatMap(({ source, target }) => [source, target]);
  hub.seed('dataset', 'lab/reactions', {
    'train.jsonl': lines.slice(0, 4000).join('\n'),
    'test.jsonl': lines.slice(4000).join('\n'),
  });
  await page.goto('/?dataset=lab/reactions&view=train&train=reaction-smiles');
  await train(page);
  const probes = [...texts.slice(0, 5), 'unseen: é 東'];
  const ids = await probeIds(page, probes);

  await named(page, 'Push to the Hub').click();
  await authorize(page);
  await reviewPush(page, { 'Repository name': 'smiles' });
  await finishPush(page);
  const folder = await writeFolder(Object.entries(hub.files('model', 'tester/smiles')));

  const answer = await python<Answer>('text/workflows.py', {
    input: { preset: 'reaction-smiles', folder, texts, probes, size: 1000 },
  });
  expect(answer.found).toEqual(answer.expected);
  expect([answer.tokenizersIds, answer.autoIds]).toEqual([ids, ids]);
});
