// What Batches asks its workers. The scan stays in them, so that a step of a drag sends only the settings.
import { AppError } from '../lib/errors';
import type { AddedTokens, LengthSummary } from '../lib/sequences/lengths';
import type { RowDetail } from '../lib/sequences/row-detail';
import type { RowCells } from '../lib/sequences/row-text';
import type { Rules } from '../lib/sequences/rules';
import type { TokenScan } from '../lib/sequences/scan';
import type { TokenizerSource } from '../lib/tokenizer/types';
import type { HeldRows } from '../workers/held-scan';
import type { Figures } from '../workers/jobs/sequences-figures';
import type { SequenceSource, ShownBatch } from '../workers/jobs/sequences';
import { Lane } from '../workers/lane';
import { jobsOf, type Job } from '../workers/protocol';
import { onTableChange } from './dataset';
import { figureJobs } from './sequences-findings';
import { tokenJobs, type Setup } from './sequences-setup';
import { dataLane, tableRef } from './table';
import { TOKENIZER_WATCHDOG, tokenizerLane } from './tokenizer';

export type { Figures, ShownBatch };

const jobs = jobsOf<typeof import('../workers/jobs/sequences')>('sequences');

/** A scan, and which of its rows are in view. */
export type ViewRows = Required<HeldRows>;

let nextVersion = 0;

export function viewRows(scan: TokenScan, viewRowIds: Uint32Array | null): ViewRows {
  return { version: nextVersion++, data: { scan, viewRowIds: viewRowIds ?? undefined } };
}

/** A worker that holds one `ViewRows`. If it has been replaced meanwhile, they are sent again. */
class HoldingLane {
  readonly #lane = new Lane();
  #heldVersion: number | undefined;

  constructor() {
    onTableChange(() => this.#lane.terminate());
  }

  async run<Input, Output, Update>(
    job: Job<{ rows: HeldRows; input: Input }, Output, Update>,
    rows: ViewRows,
    input: Input,
  ): Promise<Output> {
    const isHeld = this.#heldVersion === rows.version;
    this.#heldVersion = rows.version;
    try {
      return await this.#lane.run(job, { rows: isHeld ? { version: rows.version } : rows, input });
    } catch (error) {
      if (!(error instanceof AppError && error.details.code === 'not-held')) throw error;
      return this.#lane.run(job, { rows, input });
    }
  }
}

// Apart, so that the matrix never waits for the figures, nor those for the packing of the other strategies.
const [previewLane, figuresLane, comparisonLane] = [new HoldingLane(), new HoldingLane(), new HoldingLane()];

export function sequenceSource({ table, encoder, rules }: Pick<Setup, 'table' | 'encoder' | 'rules'>): SequenceSource {
  return { ...encoder, table: tableRef(table), rules };
}

export const readBatch = (rows: ViewRows, source: SequenceSource, batchIndex: number): Promise<ShownBatch> =>
  previewLane.run(jobs.preview, rows, { ...source, batchIndex });

export const readLengths = (rows: ViewRows, added: AddedTokens): Promise<LengthSummary> =>
  figuresLane.run(figureJobs.lengths, rows, { ...added, shuffle: false, seed: 0 });

export const readFigures = (rows: ViewRows, rules: Rules): Promise<Figures> =>
  figuresLane.run(figureJobs.figures, rows, rules);

export const readOtherFigures = (rows: ViewRows, rules: Rules): Promise<Figures> =>
  comparisonLane.run(figureJobs.figures, rows, rules);

export async function readRowCells(
  { table, text }: Pick<Setup, 'table' | 'text'>,
  rowId: number,
  signal: AbortSignal,
): Promise<RowCells> {
  return (await dataLane.run(tokenJobs.readCells, { table: tableRef(table), rowIds: [rowId], text }, { signal }))[0]!;
}

export function readRowDetail(
  { encoder, rules }: Pick<Setup, 'encoder' | 'rules'>,
  cells: RowCells,
  firstToken: number,
): Promise<RowDetail> {
  return tokenizerLane.run(
    tokenJobs.detail,
    { ...encoder, rules, cells, firstToken },
    { watchdog: TOKENIZER_WATCHDOG },
  );
}

export function spellTokens(tokenizer: TokenizerSource, ids: number[]): Promise<Map<number, string>> {
  return tokenizerLane.run(tokenJobs.spell, { tokenizer, ids });
}
