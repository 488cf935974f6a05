import { formatPercent, plural } from '../../lib/format';
import { clearQuery } from '../../state/query';
import type { Figures } from '../../state/sequences';
import type { Setup } from '../../state/sequences-setup';
import type { Counts } from '../../state/token-scan';
import { countAgain } from '../../state/tokens';
import { Button } from '../ui/Button';
import { Notice } from '../ui/feedback';
import { changeSettings } from './labels';

const lacksPadToken = ({ rules }: Setup): boolean => rules.padId === undefined && rules.padding !== 'none';

function PadNotice({ setup }: { setup: Setup }) {
  const { name, vocabSize } = setup.tokenizer.info;
  const { eosId } = setup.rules;
  const actions = (
    <>
      {eosId !== undefined && <Button onClick={() => changeSettings({ padId: eosId })}>Pad with EOS</Button>}
      <Button onClick={() => changeSettings({ padId: vocabSize })}>Pad with a new id, {vocabSize}</Button>
    </>
  );
  return (
    <Notice tone="warning" actions={actions}>
      {name} has no pad token. The figures do not depend on it, but an export needs one.
    </Notice>
  );
}

/** Whatever stands between the settings and an export, each with the way past it. */
export function SetupNotices({ setup, counts, figures }: { setup: Setup; counts?: Counts; figures?: Figures }) {
  const { templateError = 0 } = figures?.skipped ?? {};
  const rowCount = figures?.rowCount ?? 0;
  return (
    <>
      {counts?.status === 'stopped' && (
        <Notice tone={counts.error ? 'error' : 'info'} actions={<Button onClick={countAgain}>Count again</Button>}>
          {counts.error ?? 'Counting was stopped before the last row.'}
        </Notice>
      )}
      {!setup.usable && (
        <Notice tone="warning">
          No sequence can be made until the marked setting is mended. The lengths below still hold.
        </Notice>
      )}
      {lacksPadToken(setup) && <PadNotice setup={setup} />}
      {templateError > rowCount / 2 && (
        <Notice tone="error">
          The chat template fails on {plural(templateError, 'row')}: {counts?.scan?.examples.templateError?.message}
        </Notice>
      )}
      {figures?.rowCount === 0 && setup.table.rowCount > 0 && counts?.status === 'done' && (
        <Notice actions={<Button onClick={clearQuery}>Clear the filters</Button>}>
          No row passes the search and the filters.
        </Notice>
      )}
    </>
  );
}

/** These come and go during a drag, so they stand below the histogram, where they cannot move it. */
export function LengthNotices({ setup, figures }: { setup: Setup; figures?: Figures }) {
  const { noStartToken = 0, noEndToken = 0 } = figures?.skipped ?? {};
  const rowCount = figures?.rowCount ?? 0;
  const { modelMaxLength, name } = setup.tokenizer.info;
  return (
    <>
      {noStartToken + noEndToken > rowCount / 2 && (
        <Notice tone="warning">
          Most rows ({formatPercent((noStartToken + noEndToken) / rowCount)}) are skipped for want of the start or end
          token. The presets assume GPT-2: tokenizers such as Llama 3’s and Qwen’s fuse a full stop and a line break
          into one token.
        </Notice>
      )}
      {setup.usable && setup.settings.length > (modelMaxLength ?? Infinity) && (
        <Notice>
          The length is more than the {plural(modelMaxLength!, 'token')} that {name} gives as its model’s limit.
        </Notice>
      )}
    </>
  );
}
