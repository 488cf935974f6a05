// Rewrites the trainers' golden file from the references: npx tsx parity/training/write-goldens.ts
import { writeFileSync } from 'node:fs';
import { resolveTraining } from '../../src/lib/training/options';
import { GOLDEN_CASES, goldenCorpus } from '../../src/lib/training/golden/cases';
import { trainReferences } from './references';

const { texts, heldOut } = goldenCorpus();
const answers = await trainReferences(Object.values(GOLDEN_CASES).map(resolveTraining), texts, heldOut);
const lines = Object.keys(GOLDEN_CASES).map((name, index) => {
  const { tokens, merges, scores, tokenCount } = answers[index]!;
  const ids = new Map(tokens.map((token, id) => [token, id]));
  return JSON.stringify({
    name,
    tokens,
    merges: merges?.map((pair) => pair.map((token) => ids.get(token))),
    scores,
    tokenCount,
  });
});
writeFileSync(new URL('../../src/lib/training/golden/references.jsonl', import.meta.url), `${lines.join('\n')}\n`);
