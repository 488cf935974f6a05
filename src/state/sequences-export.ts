import { plural } from '../lib/format';
import { rankShare } from '../lib/sequences/order';
import { columnsToRead } from '../lib/text/text-plan';
import { Lane } from '../workers/lane';
import { jobsOf } from '../workers/protocol';
import { confirmDownload } from './consent';
import { useDataset } from './dataset';
import type { ExportSource } from './export';
import { scanByteCount } from './scan';
import { sequenceSource, type ViewRows } from './sequences';
import type { Setup } from './sequences-setup';

const jobs = jobsOf<typeof import('../workers/jobs/export-sequences')>('export-sequences');

/** The sequences of the setup's rank. One pass over the rows gives `passCount` for all ranks together. */
export function sequencesExportSource(setup: Setup, rows: ViewRows, passCount: number): ExportSource {
  const { table, rules } = setup;
  const rowCount = rankShare(passCount * (rules.repeats ?? 1), rules);
  const stem = (useDataset.getState().dataset?.name ?? 'dataset').replace(/(\.[a-z]\w*)+$/i, '');
  return {
    name: `${stem}-sequences${rules.ranks > 1 ? `-rank-${rules.rank}-of-${rules.ranks}` : ''}`,
    label: plural(rowCount, 'sequence'),
    rowCount,
    async *batches(signal) {
      if (table.remote)
        await confirmDownload(
          'Exporting sequences',
          scanByteCount(table.partitions, columnsToRead(setup.text)),
          signal,
        );
      const lane = new Lane();
      try {
        await lane.run(jobs.start, { ...sequenceSource(setup), rows }, { signal });
        for (let packed; (packed = await lane.run(jobs.next, null, { signal }));) yield packed;
      } finally {
        lane.terminate();
      }
    },
  };
}
