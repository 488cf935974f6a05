import { useState, type FormEvent } from 'react';
import { formatCount } from '../../lib/format';
import { MAX_SEED } from '../../lib/recipe/query';
import { updateRecipe, useRecipe } from '../../state/recipe';
import { Button } from '../ui/Button';
import { NumberField } from '../ui/fields';
import { FieldRow } from '../ui/layout';
import styles from './QueryBar.module.css';

const DEFAULT_SAMPLE = { size: 100, seed: 0 };

const isWhole = (value: number | undefined, min: number, max: number): value is number =>
  value !== undefined && Number.isInteger(value) && value >= min && value <= max;

export function SampleForm({ onDone }: { onDone: () => void }) {
  const current = useRecipe((recipe) => recipe.query.sample) ?? DEFAULT_SAMPLE;
  const [size, setSize] = useState<number | undefined>(current.size);
  const [seed, setSeed] = useState<number | undefined>(current.seed);
  const sizeIsValid = isWhole(size, 1, Number.MAX_SAFE_INTEGER);
  const seedIsValid = isWhole(seed, 0, MAX_SEED);

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (!sizeIsValid || !seedIsValid) return;
    onDone();
    updateRecipe('query', { sample: { size, seed } });
  }

  return (
    <form className={styles.form} noValidate onSubmit={submit}>
      <FieldRow>
        <NumberField
          label="Size"
          data-autofocus
          min={1}
          value={size}
          onChange={setSize}
          error={sizeIsValid ? undefined : 'A whole number, 1 or more.'}
        />
        <NumberField
          label="Seed"
          min={0}
          value={seed}
          onChange={setSeed}
          error={seedIsValid ? undefined : `A whole number from 0 to ${formatCount(MAX_SEED)}.`}
        />
      </FieldRow>
      <div className={styles.formFoot}>
        <p className="muted">Drawn from the rows that pass the filters.</p>
        <Button type="submit" variant="primary">
          Draw
        </Button>
      </div>
    </form>
  );
}
