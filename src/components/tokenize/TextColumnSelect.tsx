import { holdsText } from '../../lib/text/text-columns';
import { useDataset } from '../../state/dataset';
import { updateRecipe } from '../../state/recipe';
import { SelectField } from '../ui/fields';
import styles from './tokenize.module.css';
import { useTextColumns } from './useTextColumns';

export function TextColumnSelect() {
  const columns = useDataset(({ table }) => table?.columns) ?? [];
  const chosen = useTextColumns();
  const choices = [...(chosen.length > 1 ? [chosen] : []), ...columns.filter(holdsText).map(({ name }) => [name])];
  return (
    <SelectField
      label="Text column"
      className={styles.besideLabel}
      value={JSON.stringify(chosen)}
      options={choices.map((names) => ({ value: JSON.stringify(names), label: names.join(', ') }))}
      onChange={(value) => updateRecipe('text', { columns: JSON.parse(value) as string[] })}
    />
  );
}
