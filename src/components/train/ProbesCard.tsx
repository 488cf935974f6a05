import { useDeferredValue } from 'react';
import type { TokenizerSource } from '../../lib/tokenizer/types';
import { useRecipe } from '../../state/recipe';
import { useTrainResult } from '../../state/train-result';
import { TokenizedText } from '../tokenize/TokenizedText';
import { TextArea } from '../ui/fields';
import { Card } from '../ui/layout';
import styles from './train.module.css';

const MAX_PROBES = 30;

/** What word models tend to get wrong: numbers with marks in them, contractions, and rare long words. */
const PROSE_PROBES = `The server at 192.168.0.254 answered in 3 ms.
About 3/4 of them, or 74.6%, agreed.
I can't say they'd've known it wasn't theirs.
She lives at 4817 Alder Street.
Antidisestablishmentarianism is no pseudopseudohypoparathyroidism.`;

const REACTION_PROBES = `CC(=O)Oc1ccccc1C(=O)O
CC(=O)O.OCC>>CC(=O)OCC
C[C@H](N)C(=O)[O-].[Na+]`;

export function ProbesCard({ source }: { source: TokenizerSource }) {
  const defaults = useRecipe(({ training }) =>
    training.preset === 'reaction-smiles' ? REACTION_PROBES : PROSE_PROBES,
  );
  const text = useTrainResult((state) => state.probes) ?? defaults;
  const probes = useDeferredValue(text).split('\n').filter(Boolean);
  return (
    <Card
      title="Probes"
      note={probes.length > MAX_PROBES ? `The first ${MAX_PROBES} lines` : 'Each line is encoded by itself'}
    >
      <div className={styles.probes}>
        <TextArea
          label="Probe sentences"
          hideLabel
          rows={6}
          value={text}
          onChange={(edited) => useTrainResult.setState({ probes: edited })}
        />
        <ul aria-label="Encoded probes">
          {probes.slice(0, MAX_PROBES).map((probe, index) => (
            <li key={index}>
              <TokenizedText text={probe} source={source} />
            </li>
          ))}
        </ul>
      </div>
    </Card>
  );
}
