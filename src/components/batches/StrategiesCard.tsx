import { useCallback } from 'react';
import { describeError, errorDetails } from '../../lib/errors';
import { formatCount } from '../../lib/format';
import { STRATEGIES } from '../../lib/recipe/sequences';
import { specialCountOf, type Rules } from '../../lib/sequences/rules';
import { checkSettings, type Strategy } from '../../lib/sequences/settings';
import { readOtherFigures, type Figures, type ViewRows } from '../../state/sequences';
import { Button } from '../ui/Button';
import { Card, DataTable } from '../ui/layout';
import { useJob, type JobState } from '../ui/useJob';
import styles from './batches.module.css';
import { changeSettings, STRATEGY_LABELS } from './labels';
import { shadeColors } from './matrix-paint';
import { SHADE } from './matrix-cells';
import { shareOf } from './Overview';

/** Longer than the gap between two steps of a drag, with which this would compete. */
const SETTLE_MS = 200;
/** A job that only keeps the last table on screen, marked as busy. */
const untilReplaced = () => new Promise<never>(() => {});

/** By strategy: its figures, or why it has none. */
async function compareStrategies(rows: ViewRows, current: Rules, known: Figures | undefined, signal: AbortSignal) {
  const results = new Map<Strategy, Figures | string>();
  await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
  for (const strategy of STRATEGIES) {
    signal.throwIfAborted();
    const rules = { ...current, strategy };
    const [problem] = Object.values(checkSettings(rules, specialCountOf(rules)));
    const ready = strategy === current.strategy ? known : problem;
    results.set(
      strategy,
      ready ?? (await readOtherFigures(rows, rules).catch((error: unknown) => describeError(errorDetails(error)))),
    );
  }
  return results;
}

const lostTokens = (figures: Figures): number => figures.cutTokens + figures.skippedTokens;
const footprint = (figures: Figures): number => figures.realTokens + figures.paddingTokens + lostTokens(figures);

function FigureCells({ figures, widest }: { figures: Figures; widest: number }) {
  const { sequenceCount, realTokens, paddingTokens, trainedTokens, keptTokens } = figures;
  const colors = shadeColors(false);
  const parts = [
    [SHADE.content, trainedTokens],
    [SHADE.masked, realTokens - trainedTokens],
    [SHADE.padding, paddingTokens],
    [SHADE.cut, lostTokens(figures)],
  ] as const;
  return (
    <>
      <td data-numeric>{formatCount(sequenceCount)}</td>
      <td data-numeric>{formatCount(figures.findings.cut ?? 0)}</td>
      <td data-numeric>{shareOf(lostTokens(figures), keptTokens + lostTokens(figures))}</td>
      <td data-numeric>{shareOf(paddingTokens, paddingTokens + realTokens)}</td>
      <td data-numeric>{formatCount(trainedTokens)}</td>
      <td className={styles.stackedBar}>
        {parts.map(([shade, count]) => (
          <i
            key={shade}
            style={{
              width: `${(100 * count) / widest}%`,
              background: `var(${colors[shade]![0]})`,
              opacity: colors[shade]![1],
            }}
          />
        ))}
      </td>
    </>
  );
}

interface Props {
  rows: ViewRows;
  rules: Rules;
  coverage: string;
  /** The figures of the strategy in use. The others wait for them, and so leave them a core. */
  current: JobState<Figures>;
}

export function StrategiesCard({ rows, rules, coverage, current: { pending: waits, error, result: last } }: Props) {
  const known = waits || error ? undefined : last;
  const { result, pending } = useJob(
    useCallback(
      (signal: AbortSignal) => (waits ? untilReplaced() : compareStrategies(rows, rules, known, signal)),
      [rows, rules, waits, known],
    ),
  );
  const widest = Math.max(
    1,
    ...Array.from(result?.values() ?? [], (figures) => (typeof figures === 'string' ? 0 : footprint(figures))),
  );
  return (
    <Card title="Strategies" note={`${coverage}, at this length and padding`}>
      <div aria-busy={pending} className={styles.comparison}>
        <DataTable label="Strategies side by side">
          <thead>
            <tr>
              <th>Strategy</th>
              {['Sequences', 'Rows cut', 'Tokens lost', 'Padding', 'Trained on'].map((name) => (
                <th key={name} data-numeric>
                  {name}
                </th>
              ))}
              <th>Learned, masked, padding, lost</th>
            </tr>
          </thead>
          <tbody>
            {STRATEGIES.map((strategy) => {
              const figures = result?.get(strategy) ?? '…';
              return (
                <tr key={strategy} aria-current={strategy === rules.strategy}>
                  <th scope="row">
                    <Button variant="link" title="Use this strategy" onClick={() => changeSettings({ strategy })}>
                      {STRATEGY_LABELS[strategy].name}
                    </Button>
                  </th>
                  {typeof figures === 'string' ? (
                    <td colSpan={6} className="muted">
                      {figures}
                    </td>
                  ) : (
                    <FigureCells figures={figures} widest={widest} />
                  )}
                </tr>
              );
            })}
          </tbody>
        </DataTable>
      </div>
    </Card>
  );
}
