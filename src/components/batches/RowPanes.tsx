import { memo, useState, type MouseEvent } from 'react';
import { formatCount, plural } from '../../lib/format';
import type { DetailField, DetailToken, DocumentDetail, TextRange } from '../../lib/sequences/row-detail';
import { classes } from '../ui/classes';
import { Badge } from '../ui/feedback';
import styles from './row.module.css';

/** The characters of a pane that are drawn. The rest of a huge cell is in the row panel. */
const MOST_CHARACTERS = 40_000;

const overlaps = (a?: TextRange, b?: TextRange): boolean => Boolean(a && b && a[0] < b[1] && b[0] < a[1]);

/** Text that starts at `start` of the templated text, with the part in `active` marked. */
function Marked({ text, start, active }: { text: string; start?: number; active?: TextRange }) {
  const shown = text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text;
  if (start === undefined || !active || !overlaps([start, start + shown.length], active)) return shown;
  const [from, to] = [Math.max(0, active[0] - start), active[1] - start];
  return (
    <>
      {shown.slice(0, from)}
      <mark>{shown.slice(from, to)}</mark>
      {shown.slice(to)}
    </>
  );
}

const Token = memo(function Token({ token, index, active }: { token: DetailToken; index: number; active: boolean }) {
  return (
    <span
      data-range={token.range?.join()}
      title={`id ${token.id}, ${token.fate}`}
      className={classes(
        styles.token,
        styles[token.fate],
        index % 2 === 1 && styles.odd,
        token.special && styles.special,
        active && styles.active,
      )}
    >
      {token.text.replaceAll('\n', '↵\n')}
    </span>
  );
});

function RawField({
  field: { label, text, aside, range, dropped },
  active,
}: {
  field: DetailField;
  active?: TextRange;
}) {
  const start = range && range[0] - (text.length - text.trimStart().length);
  return (
    <div data-range={range?.join()} className={styles.field}>
      <div className={styles.label}>
        {label} {dropped && <Badge tone="warning">dropped by the template, wholly or in part</Badge>}
      </div>
      <Marked text={text} start={start} active={active} />
      {aside && <span className="muted"> {aside.slice(0, MOST_CHARACTERS)}</span>}
    </div>
  );
}

/** The templated text in runs: what the row said, and what the template wrote around it. */
function runsOf({ fields, text }: DocumentDetail): { range: TextRange; said: boolean }[] {
  const bounds = [0, ...fields.flatMap(({ range }) => range ?? []), text.length];
  return bounds.slice(1).map((end, at) => ({ range: [bounds[at]!, end], said: at % 2 === 1 }));
}

/** The raw row, its templated text and its tokens. Pointing at any of them marks the same text in the others. */
export function RowPanes({ detail, templated, busy }: { detail: DocumentDetail; templated: boolean; busy: boolean }) {
  const [active, setActive] = useState<TextRange>();
  function point({ target }: MouseEvent): void {
    const range = (target as HTMLElement).closest<HTMLElement>('[data-range]')?.dataset.range;
    if (range !== active?.join()) setActive(range?.split(',').map(Number) as TextRange | undefined);
  }
  const { tokenCount, learnedCount, cutCount } = detail;
  const pane = (label: string) => ({ role: 'group', 'aria-label': label, tabIndex: 0, className: styles.pane });
  return (
    <div aria-busy={busy} className={styles.panes} onMouseOver={point} onMouseLeave={() => setActive(undefined)}>
      <div>
        <h3>Raw</h3>
        <div {...pane('Raw row')}>
          {detail.fields.map((field, at) => (
            <RawField key={at} field={field} active={active} />
          ))}
        </div>
      </div>
      {templated && (
        <div>
          <h3>Templated</h3>
          <div {...pane('Templated text')}>
            {runsOf(detail).map(({ range, said }, at) => (
              <span key={at} data-range={range.join()} className={said ? undefined : styles.written}>
                <Marked text={detail.text.slice(...range)} start={range[0]} active={active} />
              </span>
            ))}
          </div>
        </div>
      )}
      <div>
        <h3>
          {plural(tokenCount, 'token')}
          <span className={classes(styles.key, styles.learned)}>{formatCount(learnedCount)} learned</span>
          <span className={classes(styles.key, styles.masked)}>
            {formatCount(tokenCount - learnedCount - cutCount)} masked
          </span>
          <span className={classes(styles.key, styles.cut)}>{formatCount(cutCount)} cut</span>
        </h3>
        <div {...pane('Tokens and loss mask')}>
          {detail.tokens.map((token, at) => (
            <Token key={at} token={token} index={at} active={overlaps(token.range, active)} />
          ))}
        </div>
      </div>
    </div>
  );
}
