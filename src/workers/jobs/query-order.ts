import type { RecordBatch } from 'apache-arrow';
import { findOccurrences, loadIdentityKeys } from '../../lib/query/duplicates';
import { sampleRows } from '../../lib/query/sample';
import { sortRound, type SortRound, type SortRoundInput } from '../../lib/query/sort';
import { collectKeys, sortKeys, type KeySource, type KeyWindow, type RowKeys } from '../../lib/query/sort-keys';
import { keyBuffers } from '../../lib/query/sort-rows';
import type { Sample, Target } from '../../lib/recipe/query';
import { loadTextScanner } from '../../wasm/search';
import type { JobContext } from '../protocol';
import { readColumns } from '../query-task';
import type { ScanTask } from '../scan-task';

async function readKeys(
  task: ScanTask,
  column: string,
  keysOf: (batch: RecordBatch) => KeySource,
  window: KeyWindow,
  { signal, transfer }: JobContext,
): Promise<RowKeys[]> {
  const chunks: RowKeys[] = [];
  for await (const { batch, rowStart, selected } of readColumns(task, [column], { signal })) {
    chunks.push(
      collectKeys(keysOf(batch), rowStart, selected ?? new Uint32Array(batch.numRows).map((_, row) => row), window),
    );
  }
  transfer(...keyBuffers(chunks));
  return chunks;
}

export async function keysToSort(
  { task, input }: { task: ScanTask; input: { target: Target; window: KeyWindow } },
  context: JobContext,
): Promise<RowKeys[]> {
  const scanner = await loadTextScanner();
  return readKeys(task, input.target.column, (batch) => sortKeys(batch, input.target, scanner), input.window, context);
}

export async function keysToCompare(
  { task, input: target }: { task: ScanTask; input: Target },
  context: JobContext,
): Promise<RowKeys[]> {
  const identityKeys = await loadIdentityKeys();
  return readKeys(
    task,
    target.column,
    (batch) => identityKeys(batch, target),
    { byteStart: 0, byteCount: Infinity },
    context,
  );
}

export function sort(input: SortRoundInput, { transfer }: JobContext): SortRound {
  const round = sortRound(input);
  transfer(round.order.buffer as ArrayBuffer);
  return round;
}

export function occurrences({ chunks, rowCount }: { chunks: RowKeys[]; rowCount: number }): Uint8Array {
  return findOccurrences(chunks, rowCount);
}

export function sample(input: { rows: Uint32Array | number; sample: Sample }): Uint32Array {
  return sampleRows(input.rows, input.sample);
}
