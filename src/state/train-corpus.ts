import { AppError } from '../lib/errors';
import { plural } from '../lib/format';
import type { Recipe } from '../lib/recipe/recipe';
import { type CorpusFile, extensionOf, partCutter } from '../lib/text/corpus/files';
import { type CorpusContext, type CorpusPlan, resolveCorpus, validateCorpus } from '../lib/text/corpus/plan';
import type { CorpusPreview } from '../lib/text/corpus/preview';
import type { PassInput, PassUpdate } from '../workers/jobs/train-corpus';
import { Lane } from '../workers/lane';
import { pool } from '../workers/pool';
import { type Job, jobsOf } from '../workers/protocol';
import type { ScanTask, TableRef } from '../workers/scan-task';
import { track } from './activity';
import { notify, reportError } from './alerts';
import { indexedSplit, useDataset, whenIndexed } from './dataset';
import { downloadBlob } from './download';
import { filteredRowIds } from './query-rows';
import { useRecipe } from './recipe';
import { scanTable } from './scan';
import { dataLane, type Dataset, type OpenTable } from './table';

export const corpusJobs = jobsOf<typeof import('../workers/jobs/train-corpus')>('train-corpus');
const orderJobs = jobsOf<typeof import('../workers/jobs/query-order')>('query-order');

/** Browsers ask before a page saves many files, and a slip in the size of a part should not ask for thousands. */
const MAX_PARTS = 200;

export function corpusContext({ layout }: Dataset, table: OpenTable): CorpusContext {
  const configs = layout.configs.filter(({ name }) => table.configs.includes(name));
  const allSplits = [...new Set(configs.flatMap(({ splits }) => splits.map(({ name }) => name)))];
  return { columns: table.columns, openSplits: table.splits, allSplits };
}

/** The dataset's name as the start of a file's or a tokenizer's. */
export const shortName = ({ name }: Dataset): string =>
  name
    .replace(/^.*\//, '')
    .replace(/(\.[a-z]\w*)+$/i, '')
    .replaceAll(/[^\p{L}\p{N}_]+/gu, '-')
    .toLowerCase() || 'corpus';

/** The rows to read, in a table that can be scanned. */
export interface Corpus extends PassInput {
  table: OpenTable;
  rowIds: Uint32Array | null;
  rowCount: number;
}

/** What a pass has read so far. */
export type PassListener = (read: PassUpdate) => void;

/** An error that belongs beside a field of the corpus. */
export const corpusError = (key: keyof CorpusPlan, reason: string): AppError =>
  new AppError({ reason, code: `corpus:${key}` });

export async function openCorpus(recipe: Recipe, signal: AbortSignal): Promise<Corpus> {
  const open = await whenIndexed(signal);
  const context = corpusContext(useDataset.getState().dataset!, open);
  const plan = resolveCorpus(recipe, context);
  const isOpen = plan.splits.length === open.splits.length && plan.splits.every((name) => open.splits.includes(name));
  const table = isOpen
    ? open
    : await indexedSplit({ config: open.configs.join(','), split: plan.splits.join(',') }, signal);
  const [fault] = Object.entries(validateCorpus(plan, { ...context, columns: table.columns }));
  if (fault) throw corpusError(fault[0] as keyof CorpusPlan, fault[1]);

  let rowIds = plan.filtered ? await filteredRowIds(table, signal) : null;
  if (rowIds?.length === 0)
    throw corpusError('filtered', 'No row passes the search and the filters, so there is no text.');
  if (plan.sampleRows > 0) {
    const sample = { size: plan.sampleRows, seed: plan.seed };
    rowIds = await pool.run(orderJobs.sample, { rows: rowIds ?? table.rowCount, sample }, { signal });
  }
  return { plan, table, rowIds, rowCount: rowIds?.length ?? table.rowCount };
}

interface PassRequest<More, Output> {
  label: string;
  job: Job<{ task: ScanTask; input: PassInput & More }, Output, PassUpdate>;
  more: NoInfer<More>;
  signal: AbortSignal;
  onRead: PassListener;
  onResult: (output: Output, rowStart: number) => void | Promise<void>;
}

/** Results come in row order, so nothing depends on the number of workers. */
export function scanCorpus<More, Output>(
  { table, rowIds, plan, marks }: Corpus,
  request: PassRequest<More, Output>,
): Promise<void> {
  const { label, job, more, signal, onRead, onResult } = request;
  const read = { rowCount: 0, byteCount: 0 };
  onRead(read);
  return scanTable({
    table,
    rowIds,
    label,
    job,
    signal,
    input: { plan, marks, ...more },
    columns: plan.columns,
    quiet: true,
    ordered: true,
    onUpdate: ({ rowCount, byteCount }) =>
      onRead({ rowCount: (read.rowCount += rowCount), byteCount: (read.byteCount += byteCount) }),
    onResult: (output, { rowStart }) => onResult(output, rowStart),
  });
}

/** The corpus with its duplicates and unsampled sentences marked. Without either, it is not read. */
export async function surveyCorpus(corpus: Corpus, signal: AbortSignal, onRead: PassListener): Promise<Corpus> {
  const { plan } = corpus;
  if (!plan.dropDuplicates && !plan.sentences?.count) return corpus;
  const lane = new Lane();
  const ranges = new Map<number, [number, number]>();
  let textCount = 0;
  try {
    await scanCorpus(corpus, {
      label: plan.dropDuplicates ? 'Finding duplicates' : 'Sampling sentences',
      job: corpusJobs.survey,
      more: {},
      signal,
      onRead,
      onResult(part, rowStart) {
        ranges.set(rowStart, [textCount, (textCount += part.eligible.length)]);
        return lane.run(corpusJobs.addToSurvey, part, { signal, transfer: [part.eligible.buffer, part.hashes.buffer] });
      },
    });
    return { ...corpus, marks: { blob: await lane.run(corpusJobs.finishSurvey, plan, { signal }), ranges } };
  } finally {
    lane.terminate();
  }
}

export function previewCorpus(
  table: TableRef,
  rowIds: number[],
  plan: CorpusPlan,
  signal: AbortSignal,
): Promise<CorpusPreview> {
  return dataLane.run(corpusJobs.preview, { table, rowIds, plan }, { signal });
}

/** Saves the training text before any sample of sentences, in parts; or the paragraphs that were too long for it. */
export function downloadCorpus(file: CorpusFile): void {
  const label = file === 'kept' ? 'Saving the cleaned corpus' : 'Saving the oversize paragraphs';
  const name = `${shortName(useDataset.getState().dataset!)}-${file === 'kept' ? 'corpus' : 'oversize'}`;
  track(label, async ({ signal, progress }) => {
    const opened = await openCorpus(useRecipe.getState(), signal);
    const plan = {
      ...opened.plan,
      sentences: undefined,
      dropDuplicates: opened.plan.dropDuplicates && file === 'kept',
    };
    const onRead: PassListener = ({ rowCount, byteCount }) =>
      progress({ share: rowCount / opened.rowCount, byteCount });
    let partCount = 0;
    const parts = partCutter(plan.partLength, (part) => {
      if (partCount === MAX_PARTS)
        throw new AppError({ reason: `Stopped after ${MAX_PARTS} parts.`, advice: 'Make the parts longer.' });
      downloadBlob(`${name}-${String(partCount++).padStart(3, '0')}.${extensionOf(file, plan)}`, part);
    });
    const corpus = await surveyCorpus({ ...opened, plan }, signal, onRead);
    await scanCorpus(corpus, {
      label,
      job: corpusJobs.write,
      more: { file },
      signal,
      onRead,
      onResult: (written) => written.forEach(parts.add),
    });
    parts.flush();
    notify(partCount > 0 ? `Saved ${plural(partCount, 'file')}.` : 'There is no such text, so nothing was saved.');
  }).catch((error: unknown) => reportError(error, { subject: label }));
}
