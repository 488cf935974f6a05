import { useMemo } from 'react';
import type { Analysis } from '../../lib/evals/analysis';
import { scoreDistribution } from '../../lib/evals/distribution';
import { formatCount } from '../../lib/format';
import { Card, DataTable } from '../ui/layout';
import { Bars, SideHeaders } from './charts';
import styles from './evals.module.css';

export function DistributionCard({ analysis: { sides }, score }: { analysis: Analysis; score: string }) {
  const bars = useMemo(
    () =>
      scoreDistribution(
        sides.map(({ rows }) => rows),
        score,
      ),
    [sides, score],
  );
  const shares = bars.map(({ counts }) => counts.map((count, side) => count / sides[side]!.rows.length || 0));
  const largest = Math.max(...shares.flat());
  return (
    <Card title="Score distribution" note={`All rows with a ${score} score, as recorded.`}>
      <DataTable label="Rows by score">
        <thead>
          <tr>
            <th>Score</th>
            <th>Share of rows</th>
            <SideHeaders sides={sides} />
          </tr>
        </thead>
        <tbody>
          {bars.map(({ label, counts }, index) => (
            <tr key={index}>
              <th scope="row" className={styles.label} title={label}>
                {label}
              </th>
              <Bars shares={shares[index]!.map((share) => share / largest)} />
              {counts.map((count, side) => (
                <td key={side} data-numeric>
                  {formatCount(count)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </DataTable>
    </Card>
  );
}
