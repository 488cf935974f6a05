import type { Filter } from '../recipe/query';
import type { SampleFacts } from './facts';
import { estimateRows, type ScoredRow } from './scoring';
import { type Bin, type Estimate, groupBy, quantileBins } from './statistics';

export const BY_LENGTH = 'length';
export const METADATA_PREFIX = 'metadata.';

/** A number with more distinct values than this is grouped into ranges. */
const MAX_DISTINCT_NUMBERS = 12;
const RANGE_COUNT = 6;
export const MAX_GROUPS = 40;

type Scalar = string | number | boolean;

export interface Group {
  label: string;
  /** Keeps the rows of this group. Absent for the rows that have no value. */
  filter?: Filter;
  /** One for each side. */
  estimates: Estimate[];
}

/** The metadata fields, those that make a few groups first. */
export function groupableFields(facts: readonly SampleFacts[]): string[] {
  const values = new Map<string, Set<Scalar>>();
  for (const { metadata } of facts) {
    for (const [field, value] of metadata) {
      const seen = values.get(field) ?? values.set(field, new Set()).get(field)!;
      if (seen.size <= MAX_GROUPS) seen.add(value);
    }
  }
  const unhelpful = (field: string) => Number(values.get(field)!.size < 2 || values.get(field)!.size > MAX_GROUPS);
  return Array.from(values.keys()).sort((a, b) => unhelpful(a) - unhelpful(b));
}

const round = (value: number): string => String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));
export const spellRange = ({ min, max }: Bin): string => (min === max ? round(min) : `${round(min)} – ${round(max)}`);

const collator = new Intl.Collator('en', { numeric: true });
const inOrder = (a: Scalar, b: Scalar): number =>
  typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(String(a), String(b));

/** The mean score of each side by output length or by a metadata field. Beyond `MAX_GROUPS`, the largest are kept. */
export function groupScores(sides: readonly ScoredRow[][], by: string): { groups: Group[]; omittedCount: number } {
  const field = by.slice(METADATA_PREFIX.length);
  const target = by === BY_LENGTH ? { column: 'output', by: 'length' as const } : { column: 'metadata', path: [field] };
  const valueOf = ({ facts }: ScoredRow) => (by === BY_LENGTH ? facts.outputLength : facts.metadata.get(field));
  const scored = sides.map((rows) => rows.filter((row) => row.value !== undefined));
  const group = (label: string, holds: (value?: Scalar) => boolean, filter?: Filter): Group => ({
    label,
    filter,
    estimates: scored.map((rows) => estimateRows(rows.filter((row) => holds(valueOf(row))))),
  });

  const byValue = groupBy(scored.flat(), valueOf);
  const values = Array.from(byValue.keys());
  const numeric = values.every((value) => typeof value === 'number');
  const ranged = by === BY_LENGTH || (numeric && values.length > MAX_DISTINCT_NUMBERS);
  const kept = values.sort((a, b) => byValue.get(b)!.length - byValue.get(a)!.length).slice(0, MAX_GROUPS);
  const groups = ranged
    ? quantileBins(
        scored.flat().flatMap((row) => (valueOf(row) as number | undefined) ?? []),
        RANGE_COUNT,
      ).map((bin) => {
        const holds = (value?: Scalar) => typeof value === 'number' && value >= bin.min && value <= bin.max;
        return group(spellRange(bin), holds, { kind: 'range', ...target, ...bin });
      })
    : kept.sort(inOrder).map((own) =>
        group(typeof own === 'number' ? round(own) : String(own), (value) => value === own, {
          kind: 'oneOf',
          ...target,
          values: [own],
        }),
      );
  const without = group('(none)', (value) => value === undefined);
  if (without.estimates.some(({ count }) => count > 0)) groups.push(without);
  return { groups, omittedCount: ranged ? 0 : values.length - kept.length };
}
