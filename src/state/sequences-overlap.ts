import { concatInts } from '../lib/sequences/scan';
import { textColumnsOf } from '../lib/text/text-plan';
import { latestSignal } from './activity';
import { reportError } from './alerts';
import { indexedSplit, onTableChange, useDataset } from './dataset';
import { scanTable } from './scan';
import { tokenJobs, useSetup } from './sequences-setup';
import type { Dataset, OpenTable } from './table';
import { updateCounts, useCounts, withRepeats } from './token-scan';

/** Other splits of up to this size are compared without being asked. */
const AUTOMATIC_OVERLAP_BYTES = 50e6;

const nextComparison = latestSignal();
let startedKey: string | undefined;

onTableChange(() => {
  nextComparison();
  startedKey = undefined;
});

/** The splits of the open configs that share no file with the open table, and whether they are cheap to read. */
export function otherSplits({ layout }: Dataset, table: OpenTable): { names: string[]; small: boolean } {
  const openPaths = new Set(table.descriptor.files.map((file) => file.path));
  const splits = layout.configs
    .filter((config) => table.configs.includes(config.name))
    .flatMap((config) => config.splits)
    .filter((split) => !split.files.some((file) => openPaths.has(file.path)));
  const sizes = splits
    .flatMap((split) => split.files)
    .map(({ source }) => (source.kind === 'blob' ? source.blob.size : source.size));
  const byteCount = sizes.reduce<number>((sum, size) => sum + (size ?? Infinity), 0);
  return { names: Array.from(new Set(splits.map((split) => split.name))), small: byteCount <= AUTOMATIC_OVERLAP_BYTES };
}

async function compare(signal: AbortSignal): Promise<void> {
  const { dataset } = useDataset.getState();
  const { setup } = useSetup.getState();
  const { counts } = useCounts.getState();
  if (!dataset || !setup || !counts?.scan || !counts.hashes) return;
  const columns = textColumnsOf(setup.text);
  const others: Int32Array[] = [];
  const comparedSplits: string[] = [];
  for (const split of otherSplits(dataset, setup.table).names) {
    const table = await indexedSplit({ config: setup.table.configs.join(','), split }, signal);
    if (!columns.every((name) => table.columns.some((column) => column.name === name))) continue;
    const onResult = (hashes: Int32Array) => void others.push(hashes);
    await scanTable({
      table,
      signal,
      columns,
      label: `Comparing with ${split}`,
      job: tokenJobs.hashPartition,
      input: columns,
      onResult,
    });
    comparedSplits.push(split);
  }
  updateCounts(counts.key, {
    comparedSplits,
    scan: await withRepeats(counts.scan, counts.hashes, concatInts(others), signal),
  });
}

/** Marks the rows whose text is also in another split. Unless the user `asked`, it is tried once for each count. */
export function compareWithOtherSplits(asked = false): void {
  const { counts } = useCounts.getState();
  if (counts?.status !== 'done' || counts.comparedSplits || (counts.key === startedKey && !asked)) return;
  startedKey = counts.key;
  compare(nextComparison()).catch((error: unknown) =>
    reportError(error, {}, { label: 'Retry', run: () => compareWithOtherSplits(true) }),
  );
}
