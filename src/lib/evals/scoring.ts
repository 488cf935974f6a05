import type { SampleFacts } from './facts';
import type { OpenRun } from './run';
import { type Estimate, estimate, groupBy, mean } from './statistics';

/** One epoch of one sample, seen through the chosen score. */
export interface ScoredRow {
  rowId: number;
  task: string;
  facts: SampleFacts;
  /** Absent if the row does not count towards means. */
  value?: number;
  outcome: Outcome;
}

export const OUTCOMES = [
  'correct',
  'partly correct',
  'wrong',
  'scored',
  'token limit',
  'other limit',
  'error',
  'unscored',
  'damaged',
] as const;
export type Outcome = (typeof OUTCOMES)[number];

const GRADES = new Map<number | undefined, Outcome>([
  [1, 'correct'],
  [0.5, 'partly correct'],
  [0, 'wrong'],
]);

/** Every score that occurs, the recorded ones first. */
export function scoreNames(runs: readonly OpenRun[], facts: readonly SampleFacts[]): string[] {
  const found = new Set<string>();
  for (const { scores } of facts) for (const name of scores.keys()) found.add(name);
  const recorded = runs.flatMap((run) => run.metrics.map(({ score }) => score)).filter((name) => found.has(name));
  return Array.from(new Set([...recorded, ...found]));
}

/** An error or a limit explains a row that is not correct, so that row is not counted as a wrong answer. */
function outcomeOf({ ending }: SampleFacts, scored: boolean, grade: Outcome | undefined): Outcome {
  if (grade === 'correct') return grade;
  if (ending !== 'finished') return ending;
  return grade ?? (scored ? 'scored' : 'unscored');
}

/** Whether any of a score's values is a number, and whether all that are mean right, partly right or wrong. */
function scaleOf(allFacts: readonly SampleFacts[], score: string | undefined): { numeric: boolean; graded: boolean } {
  const numbers = score === undefined ? [] : allFacts.flatMap((facts) => facts.scores.get(score)?.number ?? []);
  return { numeric: numbers.length > 0, graded: numbers.every((number) => GRADES.has(number)) };
}

/** Every row, by row id, each under the score of its run. */
export function scoreRows(
  runScores: ReadonlyMap<OpenRun, string | undefined>,
  allFacts: readonly SampleFacts[],
  skipLimited = false,
): ScoredRow[] {
  const scales = new Map(Array.from(new Set(runScores.values()), (score) => [score, scaleOf(allFacts, score)]));
  return Array.from(runScores).flatMap(([{ task, rowStart, rowEnd }, score]) => {
    const { numeric, graded } = scales.get(score)!;
    return allFacts.slice(rowStart, rowEnd).map((facts, index) => {
      const fact = score === undefined ? undefined : facts.scores.get(score);
      // Among numbers, Inspect counts any other value as 0. A score that is never a number has no mean.
      const number = fact && numeric ? (fact.number ?? 0) : undefined;
      const limited = facts.ending === 'token limit' || facts.ending === 'other limit';
      const outcome = outcomeOf(facts, fact !== undefined, graded ? GRADES.get(number) : undefined);
      return { rowId: rowStart + index, task, facts, value: skipLimited && limited ? undefined : number, outcome };
    });
  });
}

/** Where a score is not a grade, only 0 or less is a failure. */
export function isFailure({ outcome, value }: ScoredRow): boolean {
  return outcome === 'scored' ? value !== undefined && value <= 0 : outcome !== 'correct' && outcome !== 'unscored';
}

/** The epochs of each sample, by task and id. */
export const bySample = (rows: Iterable<ScoredRow>): Map<string, ScoredRow[]> =>
  groupBy(rows, ({ task, facts }) => `${task.length}:${task}${facts.id}`);

/** The mean of a sample's scored epochs, if it has any. */
export function sampleMean(epochs: readonly ScoredRow[]): number | undefined {
  const values = epochs.map((row) => row.value).filter((value) => value !== undefined);
  return values.length > 0 ? mean(values) : undefined;
}

/** Epochs of a sample are not independent, so they are averaged first, and the count is that of samples. */
export function estimateRows(rows: Iterable<ScoredRow>): Estimate {
  return estimate(Array.from(bySample(rows).values(), sampleMean).filter((value) => value !== undefined));
}
