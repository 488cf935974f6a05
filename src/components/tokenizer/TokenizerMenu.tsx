import { ChevronDown, Hourglass } from 'lucide-react';
import { chooseTokenizer, useTokenizer } from '../../state/tokenizer';
import { Button } from '../ui/Button';
import { onDemand } from '../ui/on-demand';
import { Popover } from '../ui/Popover';
import styles from './tokenizer.module.css';

const TokenizerPicker = onDemand(async () => (await import('./TokenizerPicker')).TokenizerPicker);

/** It names the tokenizer in use, never one that is still loading. */
export function TokenizerMenu() {
  const { current, loading } = useTokenizer();
  return (
    <Popover
      label="Choose a tokenizer"
      widthPx={400}
      trigger={(props) => (
        <Button
          variant="quiet"
          className={styles.trigger}
          title={loading && `Loading ${loading}`}
          aria-busy={loading !== undefined}
          {...props}
        >
          <span className="muted">Tokenizer:</span>{' '}
          <span className={styles.name}>{current?.info.name ?? (loading ? 'loading…' : 'none')}</span>
          {loading ? <Hourglass /> : <ChevronDown />}
        </Button>
      )}
    >
      {(close) => <TokenizerPicker onChoose={chooseTokenizer} onDone={close} withOwn />}
    </Popover>
  );
}
