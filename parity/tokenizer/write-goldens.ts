// Run with `npx tsx parity/tokenizer/write-goldens.ts` after changing a case or the fuzz.
import { writeFileSync } from 'node:fs';
import { python } from '../../testing/python';
import { digest, GOLDEN_TEXTS } from '../../testing/tokenizer/results';
import { jsonDigest, VOCABULARY_CASES } from '../../testing/tokenizer/vocabulary-cases';
import { CASES, reference } from './reference';

function write(name: string, digests: [string, string][]): void {
  const path = new URL(`../../src/lib/tokenizer/golden/${name}.json`, import.meta.url);
  writeFileSync(path, `${JSON.stringify(Object.fromEntries(digests), null, 2)}\n`);
}

const results = await reference(CASES.map(({ files }) => ({ ...files, texts: GOLDEN_TEXTS })));
write(
  'digests',
  CASES.map(({ name }, index) => [name, digest(results[index]!)]),
);

const built = await python<unknown[]>('tokenizer/convert.py', { input: VOCABULARY_CASES.map(({ files }) => files) });
write(
  'vocabulary-files',
  VOCABULARY_CASES.map(({ name }, index) => [name, jsonDigest(built[index])]),
);
