import { ChevronDown } from 'lucide-react';
import { lazy } from 'react';
import { chooseTokenizer, useTokenizer } from '../../state/tokenizer';
import { Button } from '../ui/Button';
import { Popover } from '../ui/Popover';
import styles from './tokenizer.module.css';

const TokenizerPicker = lazy(async () => ({ default: (await import('./TokenizerPicker')).TokenizerPicker }));

export function TokenizerMenu() {
  const { current, loading } = useTokenizer();
  return (
    <Popover
      label="Choose a tokenizer"
      widthPx={400}
      trigger={(props) => (
        <Button variant="quiet" className={styles.trigger} {...props}>
          <span className="muted">Tokenizer:</span>{' '}
          <span className={styles.name}>{loading ? `${loading}…` : (current?.info.name ?? 'none')}</span>
          <ChevronDown />
        </Button>
      )}
    >
      {(close) => <TokenizerPicker onChoose={chooseTokenizer} onDone={close} withOwn />}
    </Popover>
  );
}
