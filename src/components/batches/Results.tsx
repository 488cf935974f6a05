import { useMemo, useRef, useState } from 'react';
import { updateRecipe, useRecipe } from '../../state/recipe';
import { readBatch, readFigures, readLengths, sequenceSource } from '../../state/sequences';
import type { Setup } from '../../state/sequences-setup';
import { useCounts } from '../../state/token-scan';
import { ExportPython } from '../export/ExportPython';
import { Button } from '../ui/Button';
import { Notice } from '../ui/feedback';
import { BatchCard } from './BatchCard';
import { ExportSequences } from './ExportSequences';
import { FindingsCard, FindingsLink } from './FindingsCard';
import { Overview } from './Overview';
import { RowCard } from './RowCard';
import { LengthNotices, SetupNotices } from './SetupNotices';
import { StrategiesCard } from './StrategiesCard';
import { useLatest } from './useLatest';
import { useViewRows } from './useViewRows';

export function Results({ setup }: { setup: Setup }) {
  const { table, encoder, rules, usable } = setup;
  const counts = useCounts((state) => state.counts);
  const { rows, coverage, filtered, exact } = useViewRows(table, counts);
  const [batchIndex, setBatchIndex] = useState(0);
  const pickedRow = useRecipe((recipe) => recipe.view.row);
  const rowCard = useRef<HTMLDivElement>(null);
  const findingsCard = useRef<HTMLDivElement>(null);

  const { appendEos } = rules;
  const { info } = setup.tokenizer;
  const { addSpecialTokens } = setup.settings;
  const lengths = useLatest(
    useMemo(() => {
      const { prefixIds = [], suffixIds = [] } = addSpecialTokens ? info : {};
      return rows && (() => readLengths(rows, { appendEos, prefixIds, suffixIds }));
    }, [rows, appendEos, addSpecialTokens, info]),
  );
  const batch = useLatest(
    useMemo(
      () => (rows && usable ? () => readBatch(rows, sequenceSource({ table, encoder, rules }), batchIndex) : undefined),
      [rows, usable, table, encoder, rules, batchIndex],
    ),
  );
  const figured = useLatest(
    useMemo(() => (rows && usable ? () => readFigures(rows, rules) : undefined), [rows, usable, rules]),
  );
  const figures = usable ? figured.result : undefined;
  const busy = !exact || figured.pending || setup.pending;
  const failed = [batch, figured, lengths].filter((job) => job.error);
  const rowId =
    pickedRow !== undefined && pickedRow < table.rowCount ? pickedRow : (batch.result?.sequences[0]?.rowIds[0] ?? 0);

  function pick(row: number): void {
    updateRecipe('view', { row });
    rowCard.current?.scrollIntoView({ block: 'nearest', behavior: 'smooth' });
  }

  return (
    <>
      <SetupNotices setup={setup} counts={counts} figures={figures} />
      <Overview
        {...{ setup, coverage, figures, busy }}
        total={
          filtered || !exact
            ? { tokens: lengths.result?.totalTokens, exact: exact && !lengths.pending }
            : { tokens: counts?.totalTokens, exact }
        }
        summary={lengths.result}
        actions={
          <>
            {figures && (
              <FindingsLink
                figures={figures}
                onClick={() => findingsCard.current?.scrollIntoView({ behavior: 'smooth' })}
              />
            )}
            <ExportPython setup={setup} />
            <ExportSequences setup={setup} rows={rows} figures={busy ? undefined : figures} />
          </>
        }
      />
      <LengthNotices setup={setup} figures={figures} />
      {failed.length > 0 && (
        <Notice tone="error" actions={<Button onClick={() => failed.forEach((job) => job.retry())}>Try again</Button>}>
          {failed[0]!.error}
        </Notice>
      )}
      {usable && batch.result && (
        <BatchCard
          setup={setup}
          batch={batch.result}
          busy={batch.pending}
          passCount={exact ? figures?.sequenceCount : undefined}
          onStep={setBatchIndex}
          onPick={pick}
        />
      )}
      {usable && table.rowCount > 0 && (
        <div ref={rowCard}>
          <RowCard setup={setup} rowId={rowId} scan={counts?.scan} />
        </div>
      )}
      {counts && figures && (
        <div ref={findingsCard}>
          <FindingsCard {...{ setup, counts, figures, coverage }} busy={busy || counts.status !== 'done'} />
        </div>
      )}
      {usable && rows && counts?.status !== 'counting' && (
        <StrategiesCard rows={rows} rules={rules} coverage={coverage} current={figured} />
      )}
    </>
  );
}
