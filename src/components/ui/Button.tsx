import type { ComponentProps, ReactNode } from 'react';
import styles from './Button.module.css';
import { classes } from './classes';

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'default' | 'primary' | 'quiet' | 'danger' | 'link';
  icon?: ReactNode;
}

export function Button({ variant = 'default', icon, className, children, ...props }: ButtonProps) {
  return (
    <button type="button" className={classes(styles.button, styles[variant], className)} {...props}>
      {icon}
      {children}
    </button>
  );
}

/** A button that is only an icon. `label` is its accessible name and its tooltip. */
export function IconButton({ label, className, ...props }: ButtonProps & { label: string; icon: ReactNode }) {
  return (
    <Button variant="quiet" aria-label={label} title={label} className={classes(styles.icon, className)} {...props} />
  );
}
