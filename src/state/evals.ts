// The open logs' runs and scores. They are read once, when something first needs them.
import { create } from 'zustand';
import { AppError, describeError, errorDetails, isAbort } from '../lib/errors';
import { type Analysis, analyze } from '../lib/evals/analysis';
import type { SampleFacts } from '../lib/evals/facts';
import type { OpenRun } from '../lib/evals/run';
import { plural } from '../lib/format';
import type { Transcript } from '../lib/formats/eval/log-set';
import type { TableFile } from '../lib/table/types';
import { jobsOf } from '../workers/protocol';
import { latestSignal, track } from './activity';
import { reportError } from './alerts';
import { onTableChange, openDataset, useDataset, whenIndexed } from './dataset';
import { queryUsesEvalColumns, putEvalColumns } from './evals-columns';
import { useRecipe } from './recipe';
import { scanTable } from './scan';
import { dataLane, type Dataset, tableRef } from './table';

export const evalJobs = jobsOf<typeof import('../workers/jobs/evals')>('evals');

interface EvalsState {
  /** From the headers, so they come first. */
  runs?: OpenRun[];
  /** By row id, once every row is read. */
  facts?: SampleFacts[];
  analysis?: Analysis;
  readCount: number;
  /** Why reading stopped. `loadEvals` starts it again. */
  stopped?: { error?: string };
}

export const useEvals = create<EvalsState>(() => ({ readCount: 0 }));

const nextSignal = latestSignal();
let loading: Promise<void> | undefined;

function reanalyze(): void {
  const { runs, facts } = useEvals.getState();
  if (!runs || !facts) return;
  const analysis = analyze(runs, facts, useRecipe.getState().evals);
  useEvals.setState({ analysis });
  putEvalColumns(analysis);
}

async function readLogs(signal: AbortSignal): Promise<void> {
  const table = await whenIndexed(signal);
  useEvals.setState({ runs: await dataLane.run(evalJobs.runs, tableRef(table), { signal }) });
  const facts: SampleFacts[] = [];
  await scanTable({
    table,
    label: 'Reading scores',
    job: evalJobs.facts,
    input: null,
    signal,
    ordered: true,
    onResult(more) {
      for (const row of more) facts.push(row);
      useEvals.setState({ readCount: facts.length });
    },
  });
  useEvals.setState({ facts });
  reanalyze();
}

/** Resolves when the analysis is there, or reading has stopped. */
export function loadEvals(): Promise<void> {
  if (loading) return loading;
  const signal = nextSignal();
  useEvals.setState({ readCount: 0, stopped: undefined });
  loading = readLogs(signal).catch((error: unknown) => {
    if (signal.aborted) return;
    loading = undefined;
    useEvals.setState({ stopped: { error: isAbort(error) ? undefined : describeError(errorDetails(error)) } });
  });
  return loading;
}

/** A link can filter on a comparison without ever showing the Evals view. */
function loadIfNeeded(): void {
  const { view, query } = useRecipe.getState();
  if (useDataset.getState().table?.kind !== 'eval' || useEvals.getState().stopped) return;
  if (view.name === 'evals' || queryUsesEvalColumns(query)) void loadEvals();
}

let started = false;

export function startEvals(): void {
  if (started) return;
  started = true;
  onTableChange(() => {
    nextSignal();
    loading = undefined;
    useEvals.setState({ readCount: 0 }, true);
    loadIfNeeded();
  });
  useRecipe.subscribe(({ evals }, before) => {
    if (evals !== before.evals) reanalyze();
    loadIfNeeded();
  });
  loadIfNeeded();
}

/** Opens the logs beside those that are open, to be compared with them. */
export async function addLogs(added: TableFile[], origin: Dataset['origin']): Promise<void> {
  const open = useDataset.getState().table!.descriptor.files;
  const { files, errors } = await track('Opening logs', ({ signal }) =>
    dataLane.run(evalJobs.join, { open, added }, { signal }),
  );
  await openDataset({ name: plural(files.length, 'log'), origin, files, loose: true, source: {} });
  for (const error of errors) reportError(new AppError(error));
}

export async function readTranscript(rowId: number, signal: AbortSignal): Promise<Transcript> {
  return dataLane.run(evalJobs.transcript, { table: tableRef(await whenIndexed(signal)), rowId }, { signal });
}
