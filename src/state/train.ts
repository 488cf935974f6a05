import { create } from 'zustand';
import { type ErrorDetails, errorDetails, isAbort } from '../lib/errors';
import { formatCount, plural } from '../lib/format';
import type { Recipe } from '../lib/recipe/recipe';
import { addTally, emptyTally } from '../lib/text/corpus/verdicts';
import type { TrainedTokenizer } from '../lib/trained/types';
import { resolveTraining } from '../lib/training/options';
import type { LearnedMerge, TrainingProgress } from '../lib/training/types';
import { Lane } from '../workers/lane';
import { jobsOf } from '../workers/protocol';
import { type ActivityContext, latestSignal, track } from './activity';
import { reportError } from './alerts';
import { useDataset } from './dataset';
import { useRecipe } from './recipe';
import { freeName, newId, saveTokenizer, showTokenizer } from './saved-tokenizers';
import {
  type Corpus,
  corpusError,
  corpusJobs,
  openCorpus,
  type PassListener,
  scanCorpus,
  shortName,
  surveyCorpus,
} from './train-corpus';

const jobs = jobsOf<typeof import('../workers/jobs/train')>('train');

const SHOWN_MERGES = 48;

export const PHASE_LABELS = {
  opening: 'Choosing rows',
  surveying: 'Listing texts',
  counting: 'Counting words',
  preparing: 'Preparing',
  seeding: 'Finding candidate pieces',
  merging: 'Learning merges',
  ranking: 'Ranking words',
  pruning: 'Pruning pieces',
  measuring: 'Writing the files and the report',
} satisfies Record<TrainingProgress['phase'], string> & Record<string, string>;

export interface Phase {
  name: keyof typeof PHASE_LABELS;
  /** Rows in a pass over the corpus, and otherwise as in `TrainingProgress`. */
  done: number;
  total: number;
  byteCount?: number;
  startMs: number;
  /** When it last reported, or ended. */
  latestMs: number;
}

interface TrainState {
  /** The last phase is the one under way. */
  run?: { phases: Phase[]; merges: LearnedMerge[] };
  /** Why the last run failed, until the settings change. `rowCount` is how many rows it had read. */
  failure?: ErrorDetails & { rowCount: number };
}

export const useTrain = create<TrainState>(() => ({}));

const nextRun = latestSignal();

export function stopTraining(): void {
  nextRun();
  useTrain.setState({ run: undefined });
}

useRecipe.subscribe((recipe, before) => {
  const changed = (['corpus', 'training', 'text', 'query', 'source'] as const).some(
    (key) => recipe[key] !== before[key],
  );
  if (changed) useTrain.setState({ failure: undefined });
});

function advance(step: Omit<Phase, 'startMs' | 'latestMs'>, learned: LearnedMerge[] = []): void {
  const { phases, merges } = useTrain.getState().run ?? { phases: [], merges: [] };
  const latestMs = performance.now();
  const last = phases.at(-1);
  const earlier = last ? phases.with(-1, { ...last, latestMs }) : phases;
  useTrain.setState({
    run: {
      phases:
        last?.name === step.name
          ? earlier.with(-1, { ...last, ...step, latestMs })
          : [...earlier, { ...step, startMs: latestMs, latestMs }],
      merges: [...merges, ...learned].slice(-SHOWN_MERGES),
    },
  });
}

/** Trains with the settings as they are now. The result is saved, shown, and made the current tokenizer. */
export async function startTraining(): Promise<void> {
  const signal = nextRun();
  useTrain.setState({ run: { phases: [], merges: [] }, failure: undefined });
  try {
    const trained = await track('Training', (activity) => runTraining(useRecipe.getState(), activity), signal);
    await Promise.all([showTokenizer(trained), saveTokenizer(trained)]);
  } catch (error) {
    if (isAbort(error) || signal.aborted) return;
    const rowCount = useTrain.getState().run?.phases.findLast(({ byteCount }) => byteCount !== undefined)?.done ?? 0;
    useTrain.setState({ failure: { ...errorDetails(error), rowCount } });
    if (useRecipe.getState().view.name !== 'train') reportError(error, { subject: 'Training' });
  } finally {
    if (!signal.aborted) useTrain.setState({ run: undefined });
  }
}

function describeCorpus({ plan, table, rowCount }: Corpus, datasetName: string): string {
  const rows =
    rowCount === table.rowCount
      ? `all ${plural(rowCount, 'row')}`
      : `${formatCount(rowCount)} of the ${plural(table.rowCount, 'row')}`;
  const heldOut = plan.holdOutPercent > 0 ? `, less ${plan.holdOutPercent}% held out` : '';
  return `${plan.columns.join(', ')} in ${rows} of ${datasetName} (${table.splits.join(', ')})${heldOut}`;
}

async function runTraining(recipe: Recipe, { signal, progress }: ActivityContext): Promise<TrainedTokenizer> {
  const { version, source, read, query, text, training } = recipe;
  const dataset = useDataset.getState().dataset!;
  const options = resolveTraining(training);
  const report: typeof advance = (step, learned) => {
    if (signal.aborted) return;
    advance(step, learned);
    // With a share, the status bar would reckon the time left from the start of the first phase.
    const percent = step.total > 0 ? `, ${Math.floor((100 * step.done) / step.total)}%` : '';
    progress({ detail: PHASE_LABELS[step.name].toLowerCase() + percent });
  };
  const lane = new Lane();
  try {
    report({ name: 'opening', done: 0, total: 0 });
    const [opened] = await Promise.all([openCorpus(recipe, signal), lane.run(jobs.begin, options, { signal })]);
    const startMs = performance.now();
    const listener =
      (name: Phase['name']): PassListener =>
      ({ rowCount, byteCount }) =>
        report({ name, done: rowCount, total: opened.rowCount, byteCount });
    const corpus = await surveyCorpus(opened, signal, listener('surveying'));
    const tally = emptyTally();
    await scanCorpus(corpus, {
      label: PHASE_LABELS.counting,
      job: corpusJobs.count,
      more: { options, rowCount: corpus.rowCount },
      signal,
      onRead: listener('counting'),
      onResult(part) {
        addTally(tally, part.tally);
        const { bytes, offsets, counts } = part.counts;
        return lane.run(jobs.add, part, { signal, transfer: [bytes.buffer, offsets.buffer, counts.buffer] });
      },
    });
    const { plan } = corpus;
    if (plan.holdOutPercent > 0 && tally.texts.kept > 0 && tally.texts['held-out'] === 0) {
      throw corpusError('holdOutPercent', 'This share of so few rows holds out no text. Raise it, or hold out none.');
    }

    const details = {
      id: newId(),
      name: await freeName(`${shortName(dataset)}-${options.model}`),
      createdMs: Date.now(),
      trainedOn: describeCorpus(corpus, dataset.name),
      recipe: {
        version,
        source,
        read,
        query,
        training,
        corpus: recipe.corpus,
        text: { ...text, columns: plan.columns },
      },
      tally,
      seconds: (performance.now() - startMs) / 1000,
    };
    return await lane.run(
      jobs.finish,
      { options, details },
      {
        signal,
        onUpdate: (update) =>
          update === 'measuring'
            ? report({ name: update, done: 0, total: 0 })
            : report({ name: update.phase, done: update.done, total: update.total }, update.merges),
      },
    );
  } finally {
    lane.terminate();
  }
}
