import { differingSettings, type Side } from '../../lib/evals/sides';
import { Card, DataTable } from '../ui/layout';
import { LongText } from '../ui/LongText';
import { SideHeaders } from './charts';
import styles from './evals.module.css';

export function SettingsCard({ baseline, candidate }: { baseline: Side; candidate: Side }) {
  const changes = differingSettings(baseline, candidate);
  return (
    <Card
      title="Settings that differ"
      note="From the logs’ headers, without ids and times."
      className={styles.settings}
    >
      {changes.length === 0 ? (
        <p className="muted">The two runs recorded the same settings.</p>
      ) : (
        <DataTable label="Settings by run">
          <thead>
            <tr>
              <th>Setting</th>
              <SideHeaders sides={[baseline, candidate]} />
            </tr>
          </thead>
          <tbody>
            {changes.map((change) => (
              <tr key={change.name}>
                <th scope="row" className={styles.wraps}>
                  {change.name}
                </th>
                {[change.baseline, change.candidate].map((value, side) => (
                  <td key={side}>
                    {value === undefined ? <span className="muted">not set</span> : <LongText text={value} mono />}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </DataTable>
      )}
    </Card>
  );
}
