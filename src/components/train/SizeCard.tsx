import { useState } from 'react';
import { formatBytes, formatCount } from '../../lib/format';
import type { TrainedTokenizer } from '../../lib/trained/types';
import { reportError } from '../../state/alerts';
import { copyTokenizer } from '../../state/saved-tokenizers';
import { slideSize, useTrainResult } from '../../state/train-result';
import { Button } from '../ui/Button';
import { NumberField } from '../ui/fields';
import { Card, Inline } from '../ui/layout';
import { describeSample } from './ReportFigures';
import styles from './size.module.css';
import { SizeCurve } from './SizeCurve';

/** Every smaller BPE vocabulary is the start of a larger one, so one training gives them all. */
export function SizeCard({ trained }: { trained: TrainedTokenizer }) {
  const { id, curve, tally } = trained;
  const wanted = useTrainResult((state) => (state.wanted?.id === id ? state.wanted.vocabSize : undefined));
  const [isWrong, setWrong] = useState(false);
  const size = wanted ?? trained.vocabSize;
  const [least, most] = [curve[0]!.vocabSize, curve.at(-1)!.vocabSize];
  const measured =
    tally.texts['held-out'] > 0 ? describeSample(trained) : `all the training text (${formatBytes(tally.bytes.kept)})`;

  function choose(next: number | undefined) {
    const isInRange = next !== undefined && Number.isInteger(next) && next >= least && next <= most;
    setWrong(!isInRange);
    if (isInRange) void slideSize(id, next);
  }

  return (
    <Card title="Choose a size" note={`Bytes per token on ${measured}`}>
      <SizeCurve curve={curve} size={size} onChoose={choose} />
      <Inline className={styles.exact}>
        <NumberField
          label="Exact size"
          hideLabel
          min={least}
          max={most}
          value={size}
          onChange={choose}
          onBlur={() => setWrong(false)}
          aria-invalid={isWrong || undefined}
        />
        <p className={isWrong ? styles.wrong : 'muted'}>
          Any size from {formatCount(least)} to {formatCount(most)} becomes the tokenizer at once, the same as if
          trained at that size.
        </p>
        <Button disabled={wanted !== undefined} onClick={() => void copyTokenizer(trained).catch(reportError)}>
          Keep a copy of this size
        </Button>
      </Inline>
    </Card>
  );
}
