// What Batches asks of a scan. The scan stays in the workers, so that a step of a drag sends only the settings.
import { errorDetails } from '../../lib/errors';
import type { FindingId } from '../../lib/sequences/flags';
import type { LengthSummary } from '../../lib/sequences/lengths';
import type { RowDetail } from '../../lib/sequences/row-detail';
import type { TokenScan } from '../../lib/sequences/scan';
import type { TokenizerSource } from '../../lib/tokenizer/types';
import type { HeldRows } from '../../workers/held-rows';
import type { SequenceSource, ShownBatch } from '../../workers/jobs/sequences';
import type { Figures } from '../../workers/jobs/sequences-figures';
import { jobsOf, type Job } from '../../workers/protocol';
import { digestKey } from '../core/keys';
import { runOnRows } from '../core/huge-rows';
import { settle } from '../core/pacing';
import type { Task } from '../core/task';
import { jobTask, TOKENIZER_WATCHDOG } from '../core/workers';
import { tableRef } from '../work';
import { cellJobs, documentJobs, figureJobs, type Setup } from './setup';

export type { Figures, ShownBatch };

const jobs = jobsOf<typeof import('../../workers/jobs/sequences')>('sequences');

/** Drawing thousands of tokens again would make a drag stutter. */
const ROW_SETTLE_MS = 80;

/** A worker's collector is slow to free the scan that it held. Above this size, a new worker takes the next one. */
const MAX_REPLACED_DOCUMENTS = 4_000_000;

/** A scan, and which of its rows are in view. */
export type ViewRows = Required<HeldRows>;

/** `key` names the scan and the selection. */
export function viewRows(scan: TokenScan, rowIds: Uint32Array | null, key: readonly unknown[]): ViewRows {
  return { key: digestKey(key), data: { scan, viewRowIds: rowIds ?? undefined } };
}

/** Apart, so that the matrix never waits for the figures, nor those for the packing of the other strategies. */
type Holder = 'preview' | 'figures' | 'strategies';

function onRows<Input, Output, Update>(
  holder: Holder,
  job: Job<{ rows: HeldRows; input: Input }, Output, Update>,
  rows: ViewRows,
  input: NoInfer<Input>,
): Task<Output> {
  return {
    key: [job.name, rows.key, input],
    async run({ workers, signal, memo }) {
      const lane = workers.named(holder);
      const held = memo<{ key?: string }>(['held rows', holder], () => ({}));
      const isHeld = held.key === rows.key;
      held.key = rows.key;
      if (!isHeld && lane.idle && rows.data.scan.counts.length > MAX_REPLACED_DOCUMENTS) lane.terminate();
      try {
        return await lane.run(job, { rows: isHeld ? { key: rows.key } : rows, input }, { signal });
      } catch (error) {
        if (errorDetails(error).code !== 'not-held') throw error;
        return lane.run(job, { rows, input }, { signal });
      }
    },
  };
}

export function sequenceSource({ table, encoder, rules }: Setup): SequenceSource {
  return { ...encoder, table: tableRef(table), rules };
}

export function batchPreview(setup: Setup, rows: ViewRows, batchIndex: number): Task<ShownBatch> {
  return { ...onRows('preview', jobs.preview, rows, { ...sequenceSource(setup), batchIndex }), keep: 'never' };
}

export function lengthSummary({ rules, settings, tokenizer }: Setup, rows: ViewRows): Task<LengthSummary> {
  const { prefixIds = [], suffixIds = [] } = settings.addSpecialTokens ? tokenizer.info : {};
  const added = { appendEos: rules.appendEos, prefixIds, suffixIds };
  return onRows('figures', figureJobs.lengths, rows, { ...added, shuffle: false, seed: 0 });
}

export const figures = ({ rules }: Setup, rows: ViewRows, holder: Holder = 'figures'): Task<Figures> =>
  onRows(holder, figureJobs.figures, rows, rules);

/** One row as the model gets it, from `firstToken` on. */
export function rowDetail(
  setup: Setup,
  rowId: number,
  firstToken: number,
): Task<RowDetail & { rowId: number; firstToken: number }> {
  const { table, text, encoder, rules } = setup;
  return {
    key: ['row detail', setup.textKey, rules, rowId, firstToken],
    keep: 'never',
    async run({ workers, signal }) {
      await settle(ROW_SETTLE_MS, signal);
      const wanted = { table: tableRef(table), rowIds: [rowId], text };
      const [cells] = await runOnRows({ workers, signal }, table, [rowId], cellJobs.readCells, wanted);
      const input = { ...encoder, rules, cells: cells!, firstToken };
      const detail = await workers.tokenizer.run(documentJobs.detail, input, { signal, watchdog: TOKENIZER_WATCHDOG });
      return { ...detail, rowId, firstToken };
    },
  };
}

export const spelledTokens = (tokenizer: TokenizerSource, ids: number[]) =>
  jobTask('tokenizer', documentJobs.spell, { tokenizer, ids });

/** For each finding, the first rows of the view that have it. */
export const exampleRows = ({ rules }: Setup, rows: ViewRows, ids: FindingId[], count: number): Task<number[][]> =>
  onRows('figures', figureJobs.examples, rows, { rules, ids, count });
