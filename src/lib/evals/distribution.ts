import type { ScoreFact } from './facts';
import { spellRange } from './groups';
import type { ScoredRow } from './scoring';
import { groupBy } from './statistics';

/** Up to this many distinct values each get a bar. More numbers go into as many equal ranges. */
const MAX_BARS = 10;

export interface Bar {
  label: string;
  /** The rows of each side. */
  counts: number[];
}

function histogram(sides: readonly number[][]): Bar[] {
  const all = sides.flat();
  const [min, max] = [all.reduce((a, b) => Math.min(a, b)), all.reduce((a, b) => Math.max(a, b))];
  // Most scores are shares, whose natural ranges are tenths.
  const [start, width] = min >= 0 && max <= 1 ? [0, 1] : [min, max - min || 1];
  const edge = (bar: number) => start + (width * bar) / MAX_BARS;
  const bars = Array.from({ length: MAX_BARS }, (_, bar) => ({
    label: spellRange({ min: edge(bar), max: edge(bar + 1) }),
    counts: sides.map(() => 0),
  }));
  sides.forEach((numbers, side) => {
    for (const number of numbers) bars.findLast((_, bar) => number >= edge(bar))!.counts[side]!++;
  });
  return bars;
}

/** How many rows have each recorded value of a score, in order of value. */
export function scoreDistribution(sides: readonly ScoredRow[][], score: string): Bar[] {
  const facts = sides.map((rows) => rows.flatMap((row) => row.facts.scores.get(score) ?? []));
  const byLabel = groupBy(facts.flat(), (fact) => fact.label);
  const finite = ({ number }: ScoreFact) => Number.isFinite(number);
  const count = (label: string, holds: (fact: ScoreFact) => boolean): Bar => ({
    label,
    counts: facts.map((own) => own.filter(holds).length),
  });

  if (byLabel.size > MAX_BARS && facts.flat().some(finite)) {
    const bars = histogram(facts.map((own) => own.filter(finite).map(({ number }) => number!)));
    return facts.flat().every(finite) ? bars : [...bars, count('(other)', (fact) => !finite(fact))];
  }
  const commonest = Array.from(byLabel.values()).sort((a, b) => b.length - a.length);
  const shown = commonest.slice(0, MAX_BARS).map((same) => same[0]!);
  const bars = shown
    .sort((a, b) => (a.number ?? Number.MAX_VALUE) - (b.number ?? Number.MAX_VALUE))
    .map(({ label }) => count(label, (fact) => fact.label === label));
  if (shown.length === byLabel.size) return bars;
  return [...bars, count('(other)', (fact) => !shown.some(({ label }) => label === fact.label))];
}
