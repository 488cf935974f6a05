import { zipSync } from 'fflate';
import type { TokenizerSource } from '../../lib/tokenizer/types';
import { readSample, resize } from '../../lib/trained/finish';
import type { TrainedTokenizer } from '../../lib/trained/types';

/** transformers.js encodes slowly, and the user is waiting for a download. */
const CHECKED_TEXTS = 100;
const CHECKED_TEXT_LENGTH = 2000;

export interface ExportCheck {
  textCount: number;
  mismatches: { text: string; ours: number[]; theirs: number[] }[];
}

export function cut({
  trained,
  vocabSize,
}: {
  trained: TrainedTokenizer;
  vocabSize: number;
}): Promise<TrainedTokenizer> {
  return resize(trained, vocabSize);
}

export async function check({ source, sample }: TrainedTokenizer): Promise<ExportCheck> {
  const { verifyExport } = await import('../../lib/training/export/verify');
  const texts = (await readSample(sample))
    .slice(0, CHECKED_TEXTS)
    .map((text) => text.slice(0, CHECKED_TEXT_LENGTH).toWellFormed());
  const { textCount, mismatches } = await verifyExport(source, texts);
  return {
    textCount,
    mismatches: mismatches.map(({ index, ours, theirs }) => ({ text: texts[index]!, ours, theirs })),
  };
}

export async function zip({ files }: TokenizerSource): Promise<Blob> {
  const entries = Object.entries(files).map(
    async ([name, blob]) => [name, new Uint8Array(await blob.arrayBuffer())] as const,
  );
  return new Blob([zipSync(Object.fromEntries(await Promise.all(entries)), { level: 1 }) as BlobPart]);
}
