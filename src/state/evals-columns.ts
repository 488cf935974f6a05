// What the Evals view finds, as columns of the grid, so that it filters, sorts and exports like any other.
import type { Analysis } from '../lib/evals/analysis';
import { CHANGES, type Comparison, type Pair } from '../lib/evals/compare';
import { OUTCOMES } from '../lib/evals/scoring';
import type { Filter, Query } from '../lib/recipe/query';
import { type LiveColumn, putDerived, removeDerived } from './derived';
import { updateRecipe } from './recipe';

/** No column of a log has one of these names. */
export const EVAL_COLUMNS = {
  outcome: 'outcome',
  change: 'change',
  difference: 'difference',
  mismatch: 'mismatch',
} as const;

const NO_LABEL = 255;

export function queryUsesEvalColumns({ filters, sort }: Query): boolean {
  return [...filters, sort].some((target) => target && Object.hasOwn(EVAL_COLUMNS, target.column));
}

const labels = (names: readonly string[], values: Uint8Array) =>
  ({
    type: { kind: 'label', names: [...names] },
    typeName: 'label',
    values,
    nullValue: NO_LABEL,
  }) satisfies Partial<LiveColumn>;

/** Every epoch of a sample, on both sides, gets the sample's value. Rows of other logs keep what `values` has. */
function byPair<Values extends Uint8Array | Float64Array>(
  { pairs }: Comparison,
  values: Values,
  valueOf: (pair: Pair) => number,
): Values {
  for (const pair of pairs) for (const { rowId } of pair.rows.flat()) values[rowId] = valueOf(pair);
  return values;
}

let version = 0;

export function putEvalColumns({ rows, comparison }: Analysis): void {
  const common = { key: `evals ${version++}`, complete: true };
  const outcomes = Uint8Array.from(rows, ({ outcome }) => OUTCOMES.indexOf(outcome));
  putDerived({ ...common, name: EVAL_COLUMNS.outcome, ...labels(OUTCOMES, outcomes) });
  if (!comparison) return [EVAL_COLUMNS.change, EVAL_COLUMNS.difference, EVAL_COLUMNS.mismatch].forEach(removeDerived);

  const changes = byPair(comparison, new Uint8Array(rows.length).fill(NO_LABEL), (pair) =>
    CHANGES.indexOf(pair.change),
  );
  putDerived({ ...common, name: EVAL_COLUMNS.change, ...labels(CHANGES, changes) });
  putDerived({
    ...common,
    name: EVAL_COLUMNS.difference,
    type: { kind: 'float' },
    typeName: 'double',
    values: byPair(comparison, new Float64Array(rows.length).fill(NaN), (pair) => pair.difference ?? NaN),
    nullValue: NaN,
  });
  putDerived({
    ...common,
    name: EVAL_COLUMNS.mismatch,
    type: { kind: 'boolean' },
    typeName: 'bool',
    values: byPair(comparison, new Uint8Array(rows.length), (pair) => Number(pair.mismatches.length > 0)),
    hidden: true,
  });
}

/** Goes to the grid with only these filters, so that it shows just the rows that were counted. */
export function showRows(...filters: Filter[]): void {
  updateRecipe('query', { search: '', sample: undefined, filters });
  updateRecipe('view', { name: 'rows', row: undefined });
}
