// Run with `npx tsx parity/tokenizer/write-goldens.ts` after changing a case or the fuzz.
import { writeFileSync } from 'node:fs';
import { digest, GOLDEN_TEXTS } from '../../testing/tokenizer/results';
import { CASES, reference } from './reference';

const results = await reference(CASES.map(({ files }) => ({ ...files, texts: GOLDEN_TEXTS })));
const digests = Object.fromEntries(CASES.map(({ name }, index) => [name, digest(results[index]!)]));
const path = new URL('../../src/lib/tokenizer/golden/digests.json', import.meta.url);
writeFileSync(path, `${JSON.stringify(digests, null, 2)}\n`);
