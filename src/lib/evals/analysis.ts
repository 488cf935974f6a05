import type { EvalSettings } from '../recipe/evals';
import { compareRuns, type Comparison } from './compare';
import type { SampleFacts } from './facts';
import type { OpenRun } from './run';
import { type ScoredRow, scoreNames, scoreRows } from './scoring';
import { chooseSides, listSides, rowsOf, type Side } from './sides';

/** The open logs under the Evals view's settings. */
export interface Analysis {
  scores: string[];
  /** Absent if no sample has a score. */
  score?: string;
  /** `score`, but for a run that lacks it and is not being compared: that one is judged by its own first score. */
  runScores: Map<OpenRun, string | undefined>;
  /** By row id. */
  rows: ScoredRow[];
  allSides: Side[];
  /** The baseline, and the candidate if there is one. */
  sides: (Side & { rows: ScoredRow[] })[];
  comparison?: Comparison;
}

export function analyze(runs: readonly OpenRun[], facts: readonly SampleFacts[], settings: EvalSettings): Analysis {
  const allSides = listSides(runs);
  const chosen = chooseSides(allSides, settings);
  const scores = scoreNames(runs, facts);
  const [first = [], second = first] = chosen.map((side) => scoreNames(side.runs, rowsOf(side.runs, facts)));
  const likeliest = first.find((name) => second.includes(name)) ?? first[0] ?? scores[0];
  const score = scores.find((name) => name === settings.score) ?? likeliest;
  const scoreOfRun = (run: OpenRun) => {
    const own = scoreNames([run], rowsOf([run], facts));
    const compared = chosen.some((side) => side.runs.includes(run));
    return compared || own.some((name) => name === score) ? score : own[0];
  };
  const runScores = new Map(runs.map((run) => [run, scoreOfRun(run)]));
  const rows = scoreRows(runScores, facts, settings.skipLimited);
  const sides = chosen.map((side) => ({ ...side, rows: rowsOf(side.runs, rows) }));
  const [baseline, candidate] = sides;
  return {
    scores,
    score,
    runScores,
    rows,
    allSides,
    sides,
    comparison: candidate && compareRuns(baseline!.rows, candidate.rows),
  };
}
