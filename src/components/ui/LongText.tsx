import { createContext, Fragment, use, useState, type ReactNode } from 'react';
import { clipText } from '../../lib/cells/clip';
import type { Span } from '../../lib/cells/display';
import { formatCount } from '../../lib/format';
import { Button } from './Button';
import { classes } from './classes';
import styles from './content.module.css';

/** The search's matches, by the text that has them. Every `LongText` below marks its own. */
export const MatchesContext = createContext<ReadonlyMap<string, Span[]> | undefined>(undefined);

/** Draws a text another way, such as in tokens, in every `LongText` below. */
export const TextRendererContext = createContext<((text: string) => ReactNode) | undefined>(undefined);

export function Marked({ text, spans }: { text: string; spans?: readonly Span[] }) {
  if (!spans?.length) return text;
  const within = spans.filter(([start]) => start < text.length);
  return (
    <>
      {within.map(([start, end], index) => (
        <Fragment key={start}>
          {text.slice(within[index - 1]?.[1] ?? 0, start)}
          <mark>{text.slice(start, end)}</mark>
        </Fragment>
      ))}
      {text.slice(within.at(-1)?.[1] ?? 0)}
    </>
  );
}

const FIRST_CHARS = 4000;
/** Laying out much more than this at once would stall the page. */
const MORE_CHARS = 40_000;

/** Text with its line breaks, each paragraph in its own direction, and a button for the rest of a long one. */
export function LongText({ text, mono }: { text: string; mono?: boolean }) {
  const spans = use(MatchesContext)?.get(text);
  const render = use(TextRendererContext);
  const [extraChars, setExtraChars] = useState(0);
  if (render && text) return render(text);
  const shown = clipText(text, FIRST_CHARS + extraChars + Math.min(MORE_CHARS, spans?.[0]?.[1] ?? 0));
  return (
    <div className={classes(styles.text, mono && styles.mono)}>
      <Marked text={shown} spans={spans} />
      {shown.length < text.length && (
        <div>
          <Button variant="link" onClick={() => setExtraChars(extraChars + MORE_CHARS)}>
            Show more ({formatCount(text.length - shown.length)} characters left)
          </Button>
        </div>
      )}
    </div>
  );
}
