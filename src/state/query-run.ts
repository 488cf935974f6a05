// Keeps the selection equal to the recipe's query, as the query, the table and the derived columns change.
import { create } from 'zustand';
import { errorDetails, isAbort, type ErrorDetails } from '../lib/errors';
import { conditionColumns, planQuery, type QueryPlan } from '../lib/query/plan';
import { latestSignal } from './activity';
import { useDataset } from './dataset';
import { useDerived } from './derived';
import { valuesKey, type Sources } from './query-scan';
import { findRows, sortSelection, type Preview } from './query-steps';
import { useRecipe } from './recipe';
import { ALL_ROWS, useSelection } from './selection';

/** Rows found so far are shown this often. A quicker query goes straight from the old rows to the new. */
const PREVIEW_MS = 120;
/** Once there are more than a screen holds, only their count changes, and every third turn will do. */
const SCREEN_ROWS = 100;
const FULL_SCREEN_TURNS = 3;
/** How often a filter on an unfinished column is applied again. */
const REFRESH_MS = 1000;

export interface QueryRun extends Pick<QueryPlan, 'searchProblem' | 'problems' | 'awaited'> {
  /** `stopped` follows Cancel or a failure. The selection is complete only if it is `idle` with nothing left out. */
  phase: 'idle' | 'finding' | 'sorting' | 'stopped';
  error?: ErrorDetails;
  /** Rows that the scan could not read. */
  faultCount: number;
}

const IDLE: QueryRun = { phase: 'idle', problems: [], awaited: [], faultCount: 0 };
const NO_ROWS = new Uint32Array(0);

export const useQueryRun = create<QueryRun>(() => IDLE);

const nextRun = latestSignal();
let runningKey: string | undefined;
let refreshTimer: ReturnType<typeof setTimeout> | undefined;

const narrows = (plan: QueryPlan) =>
  Boolean(plan.scan ?? plan.sample) || plan.derivedFilters.length + plan.duplicates.length > 0;

async function execute(sources: Sources, plan: QueryPlan, preview: Preview) {
  const { ascending, faultCount } = await findRows(sources, plan, preview);
  sources.signal.throwIfAborted();
  useQueryRun.setState({ faultCount });
  if (!plan.sort) return { rowIds: ascending, ascending };
  useQueryRun.setState({ phase: 'sorting' });
  preview(() => ascending);
  return { rowIds: await sortSelection(sources, ascending, plan.sort), ascending };
}

async function run(sources: Sources, plan: QueryPlan, key: string): Promise<void> {
  const { signal, table } = sources;
  const { searchProblem, problems, awaited } = plan;
  let pending: (() => Uint32Array | null) | undefined;
  const showPending = () => {
    if (!pending || signal.aborted) return;
    const rowIds = pending();
    pending = undefined;
    useSelection.setState({ rowIds, ascending: rowIds, complete: false, key });
  };
  // When only a derived column has changed, the old rows stay until the new ones are final.
  const isNew = key !== useSelection.getState().key || useSelection.getState().rowIds?.length === 0;
  const preview: Preview = (rows) => void (pending = isNew ? rows : undefined);
  preview(() => (narrows(plan) ? NO_ROWS : null));
  useQueryRun.setState({ ...IDLE, phase: 'finding', searchProblem, problems, awaited }, true);
  useSelection.setState({ complete: false });
  if (!table.complete) return showPending();

  let turn = 0;
  const timer = setInterval(() => {
    const { key: shownKey, rowIds } = useSelection.getState();
    const isFull = shownKey === key && (rowIds?.length ?? 0) > SCREEN_ROWS;
    if (!isFull || ++turn % FULL_SCREEN_TURNS === 0) showPending();
  }, PREVIEW_MS);
  try {
    const rows = await execute(sources, plan, preview);
    signal.throwIfAborted();
    useSelection.setState({ ...rows, key, complete: !searchProblem && problems.length + awaited.length === 0 });
    useQueryRun.setState({ phase: 'idle' });
  } catch (error) {
    if (signal.aborted) return;
    showPending();
    useQueryRun.setState({ phase: 'stopped', error: isAbort(error) ? undefined : errorDetails(error) });
  } finally {
    clearInterval(timer);
  }
}

function follow(): void {
  const { table } = useDataset.getState();
  const { query } = useRecipe.getState();
  const { columns: derived } = useDerived.getState();
  if (!table || (!query.search && query.filters.length === 0 && !query.sample && !query.sort)) {
    if (runningKey === undefined) return;
    runningKey = undefined;
    nextRun();
    useQueryRun.setState(IDLE, true);
    return useSelection.setState(ALL_ROWS);
  }
  const plan = planQuery(query, table.columns, derived);
  const named = [
    ...(plan.scan ? conditionColumns(plan.scan) : []),
    ...[...query.filters, query.sort ?? []].flat().map(({ column }) => column),
  ];
  const key = JSON.stringify([valuesKey({ table, derived }, named), table.complete, plan]);
  if (key === runningKey) return;
  runningKey = key;
  void run({ table, derived, signal: nextRun() }, plan, JSON.stringify(query));
}

/** Runs the query again, after Cancel or a failure. */
export function rerunQuery(): void {
  runningKey &&= '';
  follow();
}

/** An unfinished column gains values without changing its key. */
function refreshSoon(): void {
  const { awaited } = useQueryRun.getState();
  if (!useDerived.getState().columns.some(({ name, isKnown }) => isKnown && awaited.includes(name))) return;
  refreshTimer ??= setTimeout(() => {
    refreshTimer = undefined;
    const { phase, awaited: still } = useQueryRun.getState();
    if (phase === 'idle' && still.length > 0) rerunQuery();
  }, REFRESH_MS);
}

useRecipe.subscribe(({ query }, before) => query !== before.query && follow());
useDataset.subscribe(follow);
useDerived.subscribe(() => (follow(), refreshSoon()));
// This module loads on demand, perhaps after a link has set a query.
follow();
