import { formatCount, plural } from '../../lib/format';
import type { DetailSection } from '../../lib/table/types';
import { useDataset } from '../../state/dataset';
import { readDetails } from '../../state/rows';
import { useMemo } from 'react';
import { Dialog } from '../ui/Dialog';
import { Notice } from '../ui/feedback';
import { DataTable, Stack } from '../ui/layout';
import { useJob } from '../ui/useJob';
import styles from './dataset.module.css';
import { ReadOptionsForm } from './ReadOptionsForm';

const MAX_SECTION_ROWS = 2000;

function Section({ title, header, rows }: DetailSection) {
  return (
    <Stack gap={4} className={styles.section}>
      <h3>{title}</h3>
      <DataTable label={title}>
        <thead>
          <tr>
            {header.map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, MAX_SECTION_ROWS).map((cells, row) => (
            <tr key={row}>
              {cells.map((text, column) => (
                <td key={column}>{text}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </DataTable>
      {rows.length > MAX_SECTION_ROWS && (
        <p className="muted">
          The first {formatCount(MAX_SECTION_ROWS)} of {formatCount(rows.length)}.
        </p>
      )}
    </Stack>
  );
}

export function DetailsDialog({ onClose }: { onClose: () => void }) {
  const { dataset, table } = useDataset();
  const [key, descriptor] = [table?.key, table?.descriptor];
  const details = useJob(
    useMemo(
      () => (key && descriptor ? (signal) => readDetails({ key, descriptor }, signal) : undefined),
      [key, descriptor],
    ),
  );
  if (!dataset || !table) return null;
  return (
    <Dialog title={dataset.name} widthPx={820} onClose={onClose}>
      <p className="muted">
        {plural(table.rowCount, 'row')}
        {table.complete ? '' : ' so far'} · {plural(table.columns.length, 'column')} ·{' '}
        {plural(table.descriptor.files.length, 'file')}
      </p>
      <ReadOptionsForm />
      <Section
        title="Schema"
        header={['Column', 'Stored as', 'Shown as']}
        rows={table.columns.map(({ name, type, typeName }) => [name, typeName, type.kind])}
      />
      {details.error && <Notice tone="error">{details.error}</Notice>}
      {details.result?.map((section) => (
        <Section key={section.title} {...section} />
      ))}
    </Dialog>
  );
}
