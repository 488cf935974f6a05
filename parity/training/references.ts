import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TrainingOptions } from '../../src/lib/recipe/training';
import { python } from '../../testing/python';

export interface Reference {
  tokens: string[];
  merges?: [string, string][] | null;
  scores?: number[];
  /** For each probe, the SHA-1 of its ids as 32-bit integers. */
  idDigests: string[];
  /** Of all the probes. */
  tokenCount: number;
}

export async function trainReferences(
  cases: TrainingOptions[],
  texts: string[],
  probes: string[],
): Promise<Reference[]> {
  const folder = mkdtempSync(join(tmpdir(), 'batchglass-training-'));
  const write = (name: string, rows: string[]) => {
    writeFileSync(join(folder, name), rows.map((text) => `${JSON.stringify({ text })}\n`).join(''));
    return join(folder, name);
  };
  try {
    return await python('training/train.py', {
      input: { cases, corpus: write('corpus', texts), probes: write('probes', probes) },
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
