import { ChevronsDown, ChevronsUp, Columns2, Type } from 'lucide-react';
import { useEffect, useMemo, useState } from 'react';
import { useEvals } from '../../state/evals';
import { stepToFailure } from '../../state/evals-steps';
import { useRecipe } from '../../state/recipe';
import { readRow } from '../../state/rows';
import { useTokenizer } from '../../state/tokenizer';
import { TokenizedText } from '../tokenize/TokenizedText';
import { Button, IconButton } from '../ui/Button';
import { Inline } from '../ui/layout';
import { MatchesContext, TextRendererContext } from '../ui/LongText';
import { isShortcut } from '../ui/shortcut';
import { useJob } from '../ui/useJob';
import { SideBySide } from './SideBySide';
import styles from './transcript.module.css';
import { TranscriptView } from './TranscriptView';

function stepOnKey(event: KeyboardEvent): void {
  if (isShortcut(event) && event.key.toLowerCase() === 'f') void stepToFailure(event.shiftKey ? -1 : 1);
}

const inTokens = (text: string) => <TokenizedText text={text} />;

/** The search's matches in the row's columns, which hold the same texts as the transcript. */
function useMatches(rowId: number) {
  const query = useRecipe((recipe) => recipe.query);
  const start = useMemo(() => {
    if (!query.search) return undefined;
    return async (signal: AbortSignal) =>
      new Map((await readRow(rowId, signal)).flatMap(({ matches }) => Array.from(matches ?? [])));
  }, [rowId, query]);
  return useJob(start).result;
}

/** The row panel's view of one sample of a log. */
export function SamplePanel({ rowId }: { rowId: number }) {
  const analysis = useEvals((state) => state.analysis);
  const hasTokenizer = useTokenizer(({ current }) => current !== undefined);
  const [showsTokens, setShowsTokens] = useState(false);
  const [comparing, setComparing] = useState(false);
  const matches = useMatches(rowId);
  const pairs = analysis?.comparison?.pairs ?? [];
  const position = pairs.findIndex(({ rows }) => rows.some((epochs) => epochs.some((row) => row.rowId === rowId)));
  useEffect(() => {
    window.addEventListener('keydown', stepOnKey);
    return () => window.removeEventListener('keydown', stepOnKey);
  }, []);
  return (
    <>
      <Inline gap={4}>
        <Button icon={<ChevronsDown />} aria-keyshortcuts="f" onClick={() => void stepToFailure(1)}>
          Next failure
        </Button>
        <IconButton
          label="Previous failure"
          icon={<ChevronsUp />}
          aria-keyshortcuts="Shift+F"
          onClick={() => void stepToFailure(-1)}
        />
        {position >= 0 && <IconButton label="Side by side" icon={<Columns2 />} onClick={() => setComparing(true)} />}
        {hasTokenizer && (
          <IconButton
            label="Show tokens"
            icon={<Type />}
            aria-pressed={showsTokens}
            onClick={() => setShowsTokens(!showsTokens)}
          />
        )}
        <span className={styles.keys}>
          <kbd>J</kbd> <kbd>K</kbd> samples · <kbd>F</kbd> <kbd>⇧F</kbd> failures
        </span>
      </Inline>
      <MatchesContext value={matches}>
        <TextRendererContext value={showsTokens && hasTokenizer ? inTokens : undefined}>
          <TranscriptView rowId={rowId} />
        </TextRendererContext>
      </MatchesContext>
      {comparing && analysis && position >= 0 && (
        <SideBySide sides={analysis.sides} pairs={pairs} start={position} onClose={() => setComparing(false)} />
      )}
    </>
  );
}
