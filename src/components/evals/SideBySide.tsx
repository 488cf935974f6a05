import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type KeyboardEvent, useState } from 'react';
import type { Pair } from '../../lib/evals/compare';
import type { Side } from '../../lib/evals/sides';
import { formatCount } from '../../lib/format';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Badge, Notice } from '../ui/feedback';
import { SelectField } from '../ui/fields';
import { Inline } from '../ui/layout';
import { Swatch } from './charts';
import { SIDE_NAMES, spellChange, spellScore } from './spell';
import styles from './transcript.module.css';
import { TranscriptView } from './TranscriptView';

/** The epoch that shows the change best: the worst of the side that did worse, and the best of the other. */
function tellingEpoch({ rows, difference = 0 }: Pair, side: 0 | 1): number | undefined {
  const sign = Math.sign(difference) * (side === 0 ? 1 : -1);
  const scored = rows[side].filter(({ value }) => value !== undefined);
  return (scored.toSorted((a, b) => sign * (a.value! - b.value!))[0] ?? rows[side][0])?.rowId;
}

function Half({ pair, side, label }: { pair: Pair; side: 0 | 1; label: string }) {
  const [rowId, setRowId] = useState(tellingEpoch(pair, side));
  const options = pair.rows[side].map((row) => ({
    value: String(row.rowId),
    label: `Epoch ${row.facts.epoch}: ${row.outcome}`,
  }));
  return (
    <section aria-label={SIDE_NAMES[side]} className={styles.half}>
      <div className={styles.halfHead}>
        <h3>
          <Swatch side={side} />
          {label}
        </h3>
        <span className="muted">mean {spellScore(pair.means[side])}</span>
        {options.length > 1 && (
          <SelectField
            label="Epoch"
            hideLabel
            value={String(rowId)}
            options={options}
            onChange={(value) => setRowId(Number(value))}
          />
        )}
      </div>
      {rowId === undefined ? <Notice>This run does not have the sample.</Notice> : <TranscriptView rowId={rowId} />}
    </section>
  );
}

interface SideBySideProps {
  sides: readonly Side[];
  pairs: readonly Pair[];
  /** The position of the pair to begin with. */
  start?: number;
  onClose: () => void;
}

export function SideBySide({ sides, pairs, start = 0, onClose }: SideBySideProps) {
  const [position, setPosition] = useState(start);
  const move = (by: number) => setPosition((from) => (from + by + pairs.length) % pairs.length);
  const onKeyDown = (event: KeyboardEvent) => {
    // The row panel behind the dialog has the same keys, and closes on Escape.
    event.stopPropagation();
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === 'j' || event.key === 'k') move(event.key === 'j' ? 1 : -1);
  };
  const pair = pairs[position]!;
  const actions = (
    <>
      <Button
        icon={<ChevronLeft />}
        aria-keyshortcuts="k"
        title="K"
        disabled={pairs.length < 2}
        onClick={() => move(-1)}
      >
        Previous sample
      </Button>
      <Button
        icon={<ChevronRight />}
        aria-keyshortcuts="j"
        title="J"
        disabled={pairs.length < 2}
        onClick={() => move(1)}
      >
        Next sample
      </Button>
    </>
  );
  return (
    <div onKeyDown={onKeyDown} className={styles.dialogKeys}>
      <Dialog title={`Sample ${pair.id} in both runs`} widthPx={1240} actions={actions} onClose={onClose}>
        <Inline>
          <Badge tone={pair.change === 'improved' ? 'success' : pair.change === 'regressed' ? 'error' : undefined}>
            {pair.change} {pair.difference ? spellChange(pair.difference) : ''}
          </Badge>
          {pair.mismatches.map((field) => (
            <Badge key={field} tone="warning">
              the {field} differs
            </Badge>
          ))}
          <span className="muted">
            {pair.task} · {formatCount(position + 1)} of {formatCount(pairs.length)}
          </span>
        </Inline>
        <div className={styles.halves} tabIndex={0} role="group" aria-label="Transcripts">
          <Half key={`${position} before`} pair={pair} side={0} label={sides[0]!.label} />
          <Half key={`${position} after`} pair={pair} side={1} label={sides[1]!.label} />
        </div>
      </Dialog>
    </div>
  );
}
