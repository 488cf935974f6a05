import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import { classes } from './classes';
import styles from './feedback.module.css';

export type Tone = 'info' | 'warning' | 'error' | 'success';

const ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert, success: CircleCheck };

/** A message in place. An error is announced as an alert. */
export function Notice({
  tone = 'info',
  actions,
  className,
  children,
}: {
  tone?: Tone;
  actions?: ReactNode;
  className?: string;
  children: ReactNode;
}) {
  const Icon = ICONS[tone];
  return (
    <div role={tone === 'error' ? 'alert' : undefined} className={classes(styles.notice, styles[tone], className)}>
      <Icon />
      <div className={styles.message}>{children}</div>
      {actions}
    </div>
  );
}

export function Badge({ tone, title, children }: { tone?: Tone; title?: string; children: ReactNode }) {
  return (
    <span title={title} className={classes(styles.badge, tone && styles[tone])}>
      {children}
    </span>
  );
}

/** `share` runs from 0 to 1; without it the bar shows only that work goes on. */
export function ProgressBar({ label, share }: { label: string; share?: number }) {
  const percent = share === undefined ? undefined : Math.round(share * 100);
  return (
    <div role="progressbar" aria-label={label} aria-valuenow={percent} className={styles.progress}>
      <div style={{ width: `${percent ?? 30}%` }} />
    </div>
  );
}

interface StatProps {
  /** Also the accessible name of the figure. */
  label: string;
  value: ReactNode;
  note?: ReactNode;
  /** The figure is not final yet. */
  busy?: boolean;
  tone?: Tone;
}

export function Stat({ label, value, note, busy = false, tone }: StatProps) {
  const id = useId();
  return (
    <div className={styles.stat}>
      <label htmlFor={id}>{label}</label>
      <output id={id} aria-busy={busy} aria-live="off" className={tone && styles[tone]}>
        {value}
      </output>
      {note && <span>{note}</span>}
    </div>
  );
}

export function Stats({ children }: { children: ReactNode }) {
  return <div className={styles.stats}>{children}</div>;
}
