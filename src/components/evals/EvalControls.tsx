import { ArrowLeftRight } from 'lucide-react';
import type { Analysis } from '../../lib/evals/analysis';
import { overlap } from '../../lib/evals/sides';
import { updateRecipe, useRecipe } from '../../state/recipe';
import { IconButton } from '../ui/Button';
import { Checkbox, SelectField } from '../ui/fields';
import styles from './evals.module.css';

export function EvalControls({ analysis: { scores, score, sides, allSides } }: { analysis: Analysis }) {
  const skipLimited = useRecipe(({ evals }) => evals.skipLimited ?? false);
  const [baseline, candidate] = sides;
  const options = allSides.map(({ key, label }) => ({ value: key, label }));
  if (score === undefined && allSides.length < 2) return null;
  return (
    <section aria-label="Eval settings" className={styles.controls}>
      {score !== undefined && (
        <SelectField
          label="Scorer"
          value={score}
          options={scores.map((name) => ({ value: name, label: name }))}
          onChange={(name) => updateRecipe('evals', { score: name })}
        />
      )}
      {baseline && allSides.length > 1 && (
        <SelectField
          label="Baseline"
          value={baseline.key}
          options={options}
          onChange={(key) => updateRecipe('evals', { baseline: key })}
        />
      )}
      {baseline && candidate && (
        <>
          <IconButton
            label="Swap the runs"
            icon={<ArrowLeftRight />}
            onClick={() => updateRecipe('evals', { baseline: candidate.key, candidate: baseline.key })}
          />
          <SelectField
            label="Candidate"
            value={candidate.key}
            options={options.map((option, index) => ({ ...option, disabled: overlap(allSides[index]!, baseline) }))}
            onChange={(key) => updateRecipe('evals', { baseline: baseline.key, candidate: key })}
          />
        </>
      )}
      {score !== undefined && (
        <Checkbox
          label="Leave out epochs that a limit stopped"
          checked={skipLimited}
          onChange={(checked) => updateRecipe('evals', { skipLimited: checked || undefined })}
        />
      )}
    </section>
  );
}
