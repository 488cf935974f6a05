import { Download } from 'lucide-react';
import { useState } from 'react';
import { plural } from '../../lib/format';
import type { Figures, ViewRows } from '../../state/sequences';
import { sequencesExportSource } from '../../state/sequences-export';
import type { Setup } from '../../state/sequences-setup';
import { ExportDialog } from '../export/ExportDialog';
import { Button } from '../ui/Button';

interface Props {
  setup: Setup;
  rows?: ViewRows;
  /** Final ones, for these rows and this setup. */
  figures?: Figures;
}

function obstacleOf({ setup, figures }: Props): string | undefined {
  const [problem] = Object.values(setup.problems);
  if (problem) return problem;
  if (!figures) return 'Every row has to be counted first.';
  if (figures.sequenceCount === 0) return 'No row gives a sequence.';
  return setup.rules.padId === undefined && figures.paddingTokens > 0 ? 'Choose a pad token first.' : undefined;
}

export function ExportSequences(props: Props) {
  const { setup, rows, figures } = props;
  // The dialog keeps what it was opened with, whatever finishes in the background meanwhile.
  const [opened, setOpened] = useState<{ source: ReturnType<typeof sequencesExportSource>; rowCount: number }>();
  const obstacle = obstacleOf(props);
  const { rank, ranks, repeats = 1 } = setup.settings;
  const open = () =>
    rows &&
    figures &&
    setOpened({ source: sequencesExportSource(setup, rows, figures.sequenceCount), rowCount: figures.rowCount });
  return (
    <>
      <Button variant="primary" icon={<Download />} disabled={obstacle !== undefined} title={obstacle} onClick={open}>
        Export sequences
      </Button>
      {opened && (
        <ExportDialog
          title="Export sequences"
          source={opened.source}
          formats={['parquet', 'jsonl']}
          onClose={() => setOpened(undefined)}
        >
          <p>
            <b>{opened.source.label}</b> from {plural(repeats, 'pass', 'passes')} over {plural(opened.rowCount, 'row')}
            {ranks > 1 && `, for rank ${rank} of ${ranks}`}, as the preview shows them: <code>input_ids</code>,{' '}
            <code>attention_mask</code>, <code>labels</code> and <code>position_ids</code>.
          </p>
        </ExportDialog>
      )}
    </>
  );
}
