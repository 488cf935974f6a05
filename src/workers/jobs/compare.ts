import { emptyComparison, type Comparison } from '../../lib/playground/comparison';
import { compareBatch, forEachRowIds, type CompareOptions } from '../../lib/playground/measure';
import { openTokenizer } from '../../lib/tokenizer/open';
import type { TokenizerSource } from '../../lib/tokenizer/types';
import type { JobContext } from '../protocol';
import { readTask, type ScanTask } from '../scan-task';

interface Scan<Input> {
  task: ScanTask;
  input: Input;
}

interface TextOf {
  source: TokenizerSource;
  columns: readonly string[];
}

export async function compare(
  { task, input }: Scan<CompareOptions & { sources: TokenizerSource[] }>,
  { signal }: JobContext,
): Promise<Comparison> {
  const tokenizers = await Promise.all(input.sources.map(openTokenizer));
  const columns = [...new Set([...input.columns, input.groupColumn ?? input.columns[0]!])];
  const comparison = emptyComparison();
  for await (const rows of readTask(task, { columns, signal })) compareBatch(comparison, tokenizers, rows, input);
  return comparison;
}

/** By id. */
export async function frequencies(
  { task, input: { source, columns } }: Scan<TextOf>,
  { signal }: JobContext,
): Promise<Uint32Array> {
  const tokenizer = await openTokenizer(source);
  const counts = new Uint32Array(tokenizer.info.vocabSize);
  for await (const { batch } of readTask(task, { columns, signal })) {
    forEachRowIds(tokenizer, batch, columns, (_, ids) => {
      for (const id of ids) counts[id]!++;
    });
  }
  return counts;
}

/** How often one token occurs in each row of the partition. */
export async function occurrences(
  { task, input: { source, columns, id } }: Scan<TextOf & { id: number }>,
  { signal }: JobContext,
): Promise<Uint32Array> {
  const tokenizer = await openTokenizer(source);
  const counts = new Uint32Array(task.partition.rowEnd - task.partition.rowStart);
  for await (const { batch, rowStart } of readTask(task, { columns, signal })) {
    forEachRowIds(tokenizer, batch, columns, (row, ids) => {
      for (const other of ids) if (other === id) counts[rowStart - task.partition.rowStart + row]!++;
    });
  }
  return counts;
}
