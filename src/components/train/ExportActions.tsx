import { ChevronDown, CloudUpload, Download } from 'lucide-react';
import { formatBytes, formatCount, plural } from '../../lib/format';
import type { TokenizerFileName, TokenizerSource } from '../../lib/tokenizer/types';
import type { TrainedTokenizer } from '../../lib/trained/types';
import { downloadTokenizer, hasPassed, pushTokenizer, useTrainResult } from '../../state/train-result';
import { Button } from '../ui/Button';
import { Notice } from '../ui/feedback';
import { Inline } from '../ui/layout';
import { MenuButton, MenuGroup, Popover } from '../ui/Popover';
import styles from './train.module.css';

const MAIN_FILES = ['tokenizer.json', 'tokenizer.model'] as const;
const SHOWN_IDS = 8;
const SHOWN_CHARACTERS = 80;

export function ExportActions({ trained, disabled: isChanging }: { trained: TrainedTokenizer; disabled: boolean }) {
  const { files, key } = trained.source;
  const outcome = useTrainResult(({ checks }) => checks[key]);
  const disabled = useTrainResult(({ checking }) => checking) || isChanging;
  const download = (file: TokenizerFileName | 'all') => void downloadTokenizer(trained, file);
  return (
    <Inline gap={6}>
      {MAIN_FILES.filter((file) => files[file]).map((file) => (
        <Button key={file} icon={<Download />} disabled={disabled} onClick={() => download(file)}>
          Download {file}
        </Button>
      ))}
      <Popover
        label="Files"
        placement="bottom-end"
        trigger={(props) => (
          <Button {...props} disabled={disabled}>
            All files <ChevronDown />
          </Button>
        )}
      >
        {(close) => (
          <div onClick={close}>
            <MenuGroup>
              <MenuButton onClick={() => download('all')}>Everything, as a zip</MenuButton>
            </MenuGroup>
            <MenuGroup>
              {Object.entries(files).map(([file, { size }]) => (
                <MenuButton key={file} onClick={() => download(file as TokenizerFileName)}>
                  {file} <span className={styles.aside}>{formatBytes(size)}</span>
                </MenuButton>
              ))}
            </MenuGroup>
          </div>
        )}
      </Popover>
      <Button icon={<CloudUpload />} disabled={disabled} onClick={() => void pushTokenizer(trained)}>
        {outcome === undefined || hasPassed(outcome) ? 'Push to the Hub' : 'Push anyway'}
      </Button>
    </Inline>
  );
}

/** What reloading the files in transformers.js showed. */
export function CheckNotice({ source }: { source: TokenizerSource }) {
  const outcome = useTrainResult(({ checks }) => checks[source.key]);
  if (outcome === undefined) return null;
  if (typeof outcome === 'string')
    return <Notice tone="error">The files could not be checked with transformers.js. {outcome}</Notice>;
  const { textCount, mismatches } = outcome;
  const [first] = mismatches;
  if (!first)
    return (
      <Notice tone="success">
        Reloaded in transformers.js, the files give the same ids on {plural(textCount, 'sample text')}.
      </Notice>
    );
  const at = first.ours.findIndex((id, index) => id !== first.theirs[index]);
  const from = at < 0 ? first.ours.length : at;
  const ids = (all: number[]) => all.slice(from, from + SHOWN_IDS).join(' ') || 'nothing more';
  return (
    <Notice tone="error">
      Reloaded in transformers.js, the files give other ids on {formatCount(mismatches.length)} of{' '}
      {plural(textCount, 'sample text')}. For the one that starts{' '}
      <code>{JSON.stringify(first.text.slice(0, SHOWN_CHARACTERS))}</code>, from token {formatCount(from)} this page has{' '}
      <code>{ids(first.ours)}</code>, and transformers.js has <code>{ids(first.theirs)}</code>.
    </Notice>
  );
}
