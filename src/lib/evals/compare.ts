import { bySample, sampleMean, type ScoredRow } from './scoring';
import { type Estimate, estimate } from './statistics';

export const CHANGES = ['improved', 'regressed', 'unchanged', 'missing'] as const;
export type Change = (typeof CHANGES)[number];

/** One sample in both runs. */
export interface Pair {
  task: string;
  id: string;
  /** Its epochs in the baseline and in the candidate. One side may have none. */
  rows: [ScoredRow[], ScoredRow[]];
  means: [number | undefined, number | undefined];
  /** The candidate's mean less the baseline's. Absent where the change is `missing`. */
  difference?: number;
  change: Change;
  /** What differs although the id is the same. */
  mismatches: ('input' | 'target')[];
}

export interface Comparison {
  pairs: Pair[];
  /** Over the samples that both sides scored. */
  baseline: Estimate;
  candidate: Estimate;
  difference: Estimate;
}

/** Means of the same values in another order can differ in their last bits. */
const RELATIVE_TOLERANCE = 1e-12;

function differs(rows: Pair['rows'], key: 'inputHash' | 'targetHash'): boolean {
  const [before, after] = rows.map((side) => new Set(side.flatMap(({ facts }) => facts[key] ?? [])));
  return before!.size > 0 && after!.size > 0 && Array.from(after!).some((hash) => !before!.has(hash));
}

function pairOf(rows: Pair['rows']): Pair {
  const { task, facts } = rows.flat()[0]!;
  const [before, after] = rows.map(sampleMean);
  const mismatches = (['input', 'target'] as const).filter((field) => differs(rows, `${field}Hash`));
  const pair: Pair = { task, id: facts.id, rows, means: [before, after], change: 'missing', mismatches };
  if (before === undefined || after === undefined) return pair;
  const same = before === after || Math.abs(after / before - 1) < RELATIVE_TOLERANCE;
  if (same) return { ...pair, difference: 0, change: 'unchanged' };
  return { ...pair, difference: after - before, change: after > before ? 'improved' : 'regressed' };
}

/** Joins two runs by task and sample id. A higher score is taken to be better. */
export function compareRuns(baselineRows: readonly ScoredRow[], candidateRows: readonly ScoredRow[]): Comparison {
  const [before, after] = [bySample(baselineRows), bySample(candidateRows)];
  const keys = new Set([...before.keys(), ...after.keys()]);
  const pairs = Array.from(keys, (key) => pairOf([before.get(key) ?? [], after.get(key) ?? []]));
  const paired = pairs.filter(({ change }) => change !== 'missing');
  return {
    pairs,
    baseline: estimate(paired.map(({ means }) => means[0]!)),
    candidate: estimate(paired.map(({ means }) => means[1]!)),
    difference: estimate(paired.map(({ difference }) => difference!)),
  };
}
