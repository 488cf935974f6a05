import { ChevronDown } from 'lucide-react';
import { chooseTokenizer, useTokenizer } from '../../state/tokenizer';
import { Button } from '../ui/Button';
import { onDemand } from '../ui/on-demand';
import { Popover } from '../ui/Popover';
import styles from './tokenizer.module.css';

const TokenizerPicker = onDemand(async () => (await import('./TokenizerPicker')).TokenizerPicker);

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
