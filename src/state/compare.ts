import { create } from 'zustand';
import { AppError } from '../lib/errors';
import {
  assertFewGroups,
  emptyComparison,
  MAX_COMPARED,
  mergeComparisons,
  type Comparison,
} from '../lib/playground/comparison';
import type { CompareOptions } from '../lib/playground/measure';
import type { TokenizerSource } from '../lib/tokenizer/types';
import { jobsOf } from '../workers/protocol';
import { reportError } from './alerts';
import { whenIndexed } from './dataset';
import { updateRecipe, useRecipe } from './recipe';
import { scanTable } from './scan';
import { loadTokenizer, type LoadedTokenizer } from './tokenizer';

const jobs = jobsOf<typeof import('../workers/jobs/compare')>('compare');

/** The tokenizers that the current one is compared with. Those that have an id are in the recipe too. */
export const useCompared = create<{ others: LoadedTokenizer[] }>(() => ({ others: [] }));

const listedIds = (): string[] => useRecipe.getState().tokenizer.compare;

async function load(from: TokenizerSource | string): Promise<void> {
  const loaded = await loadTokenizer(from);
  const others = useCompared.getState().others.filter(({ source }) => source.key !== loaded.source.key);
  if (others.length >= MAX_COMPARED - 1)
    throw new AppError({ reason: `At most ${MAX_COMPARED} tokenizers can be compared.`, advice: 'Remove one first.' });
  useCompared.setState({ others: [...others, loaded] });
}

export async function addCompared(from: TokenizerSource | string): Promise<void> {
  try {
    await load(from);
    if (typeof from === 'string' && !listedIds().includes(from))
      updateRecipe('tokenizer', { compare: [...listedIds(), from] });
  } catch (error) {
    reportError(error, { subject: typeof from === 'string' ? from : from.name });
  }
}

export function removeCompared(removed: LoadedTokenizer): void {
  useCompared.setState(({ others }) => ({ others: others.filter((other) => other !== removed) }));
  updateRecipe('tokenizer', { compare: listedIds().filter((id) => id !== removed.id) });
}

async function followRecipe(): Promise<void> {
  useCompared.setState(({ others }) => ({
    others: others.filter(({ id }) => id === undefined || listedIds().includes(id)),
  }));
  for (const id of listedIds()) {
    if (!useCompared.getState().others.some((other) => other.id === id)) await addCompared(id);
  }
}

void followRecipe();
useRecipe.subscribe(({ tokenizer }, before) => void (tokenizer.compare !== before.tokenizer.compare && followRecipe()));

/** Figures over the open table, and the number of rows that they cover so far. */
export interface Covering<Figures> {
  figures: Figures;
  rowCount: number;
}

export async function compareOnDataset(
  input: CompareOptions & { sources: TokenizerSource[] },
  signal: AbortSignal,
  onGrow: (state: Covering<Comparison>) => void,
): Promise<Covering<Comparison>> {
  let state = { figures: emptyComparison(), rowCount: 0 };
  await scanTable({
    table: await whenIndexed(signal),
    label: 'Comparing tokenizers',
    job: jobs.compare,
    input,
    columns: input.columns,
    signal,
    onResult(part, { rowStart, rowEnd }) {
      state = { figures: mergeComparisons(state.figures, part), rowCount: state.rowCount + rowEnd - rowStart };
      assertFewGroups(state.figures, input.groupColumn);
      onGrow(state);
    },
  });
  return state;
}

/** By id, over every row of the open table. */
export async function countFrequencies(
  { source, info }: LoadedTokenizer,
  columns: readonly string[],
  signal: AbortSignal,
): Promise<Float64Array> {
  const total = new Float64Array(info.vocabSize);
  await scanTable({
    table: await whenIndexed(signal),
    label: 'Counting each token',
    job: jobs.frequencies,
    input: { source, columns },
    columns,
    signal,
    onResult: (counts) => counts.forEach((count, id) => (total[id]! += count)),
  });
  return total;
}
