import { PromiseCache } from '../../lib/cache';
import { AppError } from '../../lib/errors';
import { formatCount } from '../../lib/format';
import { TENSOR_NAMES } from '../../lib/sequences/collate';
import { DocumentCache } from '../../lib/sequences/document-cache';
import { layOutBatch, rankSequenceCount, sequencesNeeded } from '../../lib/sequences/batch';
import { MAX_DRAWN_ROW_TOKENS, MAX_PREVIEW_TOKENS } from '../../lib/sequences/limits';
import { sequencesPerBatch } from '../../lib/sequences/order';
import { planSequences } from '../../lib/sequences/plan';
import { previewBatch, type BatchPreview } from '../../lib/sequences/preview';
import type { Rules } from '../../lib/sequences/rules';
import { openTokenizer } from '../../lib/tokenizer/open';
import { heldRows, type HeldRows } from '../held-rows';
import type { JobContext } from '../protocol';
import { tableOf, type TableRef } from '../scan-task';
import type { Encoder } from './documents';

export interface SequenceSource extends Encoder {
  table: TableRef;
  rules: Rules;
}

export interface ShownBatch extends BatchPreview {
  batchIndex: number;
  hasNext: boolean;
  /** A row that is too long to encode again for a picture. The batch is then left empty. */
  hugeRowId?: number;
}

const caches = new PromiseCache<DocumentCache>(1);

/** A batch past the last one gives the last one. */
export async function preview(
  { rows, input }: { rows: HeldRows; input: SequenceSource & { batchIndex: number } },
  context: JobContext,
): Promise<ShownBatch> {
  const { table, text, rules } = input;
  const { scan, rowIds } = heldRows(rows, rules, context);
  // One batch more than is shown tells whether there is a next one.
  const plan = planSequences(scan, rowIds, rules, sequencesNeeded(input.batchIndex + 1, rules));
  const batchCount = Math.ceil(rankSequenceCount(plan.lengths.length, rules) / sequencesPerBatch(rules));
  const batchIndex = Math.max(0, Math.min(input.batchIndex, batchCount - 1));
  const whole = layOutBatch(scan, plan, rules, batchIndex);
  const hugeRowId = whole.flatMap(({ pieces }) => pieces).find(({ count }) => count > MAX_DRAWN_ROW_TOKENS)?.rowId;
  const batch = hugeRowId === undefined ? whole : [];
  const size = batch.reduce((sum, { width }) => sum + width, 0);
  if (size > MAX_PREVIEW_TOKENS) {
    const reason = `This batch has ${formatCount(size)} tokens, and at most ${formatCount(MAX_PREVIEW_TOKENS)} are drawn.`;
    throw new AppError({ reason, advice: 'Lower the batch size or the length to see it.' });
  }
  const tokenizer = await openTokenizer(input.tokenizer);
  const key = JSON.stringify([table.key, input.tokenizer.key, text]);
  const documents = await caches.get(key, async () => new DocumentCache(await tableOf(table), tokenizer, text));
  const result = previewBatch(batch, await documents.idsFor(batch), rules, tokenizer.info);
  context.transfer(result.special.buffer, ...TENSOR_NAMES.map((name) => result.tensors[name].buffer));
  return { ...result, batchIndex, hugeRowId, hasNext: batchIndex + 1 < batchCount };
}
