import { rowCounter } from '../../lib/sequences/count-rows';
import { findRepeats, hashTextRows } from '../../lib/sequences/repeats';
import type { Marks } from '../../lib/sequences/rules';
import { concatInts, type TokenScan } from '../../lib/sequences/scan';
import { columnsToRead, textColumnsOf } from '../../lib/text/text-plan';
import { asWritten } from '../../lib/tokenizer/auto/as-written';
import { openTokenizer } from '../../lib/tokenizer/open';
import type { TokenizerSource } from '../../lib/tokenizer/types';
import type { JobContext } from '../protocol';
import { readTask, tableOf, type ScanTask, type TableRef } from '../scan-task';
import type { Encoder } from './documents';

/** Far more often than the watchdog needs, and too seldom to cost anything. */
const HEARTBEAT_MS = 1000;

export async function countPartition(
  { task, input }: { task: ScanTask; input: Encoder & { marks: Marks; comparesFile?: boolean } },
  { signal, update, transfer }: JobContext<null>,
): Promise<{ scan: TokenScan; hashes: Int32Array }> {
  let lastMs = performance.now();
  function heartbeat(): void {
    if (performance.now() - lastMs < HEARTBEAT_MS) return;
    lastMs = performance.now();
    update(null);
  }
  const file = input.comparesFile ? await openTokenizer(asWritten(input.tokenizer)) : undefined;
  const counter = rowCounter(await openTokenizer(input.tokenizer), input.text, input.marks, { file, onRow: heartbeat });
  const hashes: Int32Array[] = [];
  for await (const rows of readTask(task, { columns: columnsToRead(input.text), signal, transient: true })) {
    counter.add(rows);
    hashes.push(hashTextRows(rows.batch, textColumnsOf(input.text)));
    heartbeat();
  }
  const [scan, joined] = [counter.finish(), concatInts(hashes)];
  transfer(joined.buffer, scan.counts.buffer, scan.flags.buffer);
  return { scan, hashes: joined };
}

export async function hashPartition(
  { task, input: columns }: { task: ScanTask; input: string[] },
  { signal }: JobContext,
): Promise<Int32Array> {
  const hashes: Int32Array[] = [];
  for await (const { batch } of readTask(task, { columns, signal })) hashes.push(hashTextRows(batch, columns));
  return concatInts(hashes);
}

export function repeats(
  { hashes, others }: { hashes: Int32Array; others: Int32Array },
  { transfer }: JobContext,
): Int32Array {
  const flags = findRepeats(hashes, others);
  transfer(flags.buffer);
  return flags;
}

/** Opens what a count will need, as far as that is known. */
export async function prepare({ table, tokenizer }: { table?: TableRef; tokenizer?: TokenizerSource }): Promise<void> {
  await Promise.all([table && tableOf(table), tokenizer && openTokenizer(tokenizer)]);
}
