import { useMemo, useState } from 'react';
import { formatCount } from '../../lib/format';
import { useDataset } from '../../state/dataset';
import { useDerived } from '../../state/derived';
import { flatExportSource } from '../../state/evals-export';
import { rowsSource } from '../../state/export-rows';
import { useSelection } from '../../state/selection';
import { CheckList } from '../ui/CheckList';
import { Checkbox } from '../ui/fields';
import { Disclosure } from '../ui/layout';
import { ExportDialog } from './ExportDialog';
import styles from './ExportDialog.module.css';

/** Rendered only while the table and the selection are complete. */
export function ExportRowsDialog({ onClose }: { onClose: () => void }) {
  const stored = useDataset((state) => state.table!.columns);
  const derived = useDerived((state) => state.columns).filter(({ hidden }) => !hidden);
  const isWhole = useSelection(({ rowIds }) => rowIds === null);
  const [names, setNames] = useState(() => stored.map(({ name }) => name));
  const isLog = useDataset((state) => state.table?.kind === 'eval');
  const [flat, setFlat] = useState(false);
  const source = useMemo(() => (flat ? flatExportSource() : rowsSource(names)), [flat, names]);
  const offered = [...stored, ...derived].map(({ name }) => name);
  const chosen = new Set(names);
  function boxProps(name: string) {
    const column = derived.find((other) => other.name === name);
    return (
      column && { label: `${name} (${column.complete ? 'computed' : 'not finished'})`, disabled: !column.complete }
    );
  }
  return (
    <ExportDialog title="Export rows" source={source} disabled={!flat && names.length === 0} onClose={onClose}>
      <p>
        <b>{source.label}</b>
        {isWhole ? ': the whole table.' : ': the current view, in its order.'}
      </p>
      {isLog && <Checkbox label="Flat shape of the datasets eval loader" checked={flat} onChange={setFlat} />}
      <Disclosure hidden={flat} title={`Columns: ${formatCount(names.length)} of ${formatCount(offered.length)}`}>
        <CheckList
          className={styles.columns}
          names={offered}
          marked={offered.filter((name) => !chosen.has(name))}
          inverted
          boxProps={boxProps}
          onChange={(name, checked) => setNames(checked ? [...names, name] : names.filter((other) => other !== name))}
        />
      </Disclosure>
    </ExportDialog>
  );
}
