import { python } from '../../testing/python';
import { JSON_CASES } from '../../testing/tokenizer/json-cases';
import { sourceOf, tokenizerJson } from '../../testing/tokenizer/models';
import type { Result } from '../../testing/tokenizer/results';
import { SENTENCEPIECE_CASES } from '../../testing/tokenizer/sentencepiece-cases';

export type Files = { json: string } | { jsonPath: string } | { model: string };

export const modelFiles = (model: Uint8Array): Files => ({ model: Buffer.from(model).toString('base64') });

export function reference<Each = Result>(jobs: (Files & { texts: string[]; only?: string })[]): Promise<Each[][]> {
  return python('tokenizer/reference.py', { input: jobs });
}

/** Every small case, as the reference and as we take it. */
export const CASES = [
  ...JSON_CASES.map(([name, fields]) => {
    const json = tokenizerJson(fields);
    return { name, files: { json }, source: sourceOf({ 'tokenizer.json': json }) };
  }),
  ...SENTENCEPIECE_CASES.map(([name, model]) => ({
    name,
    files: modelFiles(model),
    source: sourceOf({ 'tokenizer.model': model }),
  })),
];
