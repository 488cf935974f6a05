import { autoUpdate, flip, offset, shift, size, useFloating, type Placement } from '@floating-ui/react-dom';
import { useEffect, useId, useState, type ComponentProps, type ReactNode } from 'react';
import { Button, type ButtonProps } from './Button';
import { classes } from './classes';
import styles from './overlay.module.css';

const MARGIN_PX = 8;
const middleware = [
  offset(4),
  flip(),
  shift({ padding: MARGIN_PX }),
  size({
    padding: MARGIN_PX,
    apply: ({ availableHeight, elements }) => void (elements.floating.style.maxHeight = `${availableHeight}px`),
  }),
];

interface PopoverProps {
  /** The panel's accessible name. */
  label: string;
  /** The button that opens it. */
  trigger: (props: ComponentProps<'button'>) => ReactNode;
  widthPx?: number;
  placement?: Placement;
  /** Rendered only while it is open. */
  children: (close: () => void) => ReactNode;
}

/** A panel under a button. The browser closes it on Escape or a click outside, and restores the focus. */
export function Popover({ label, trigger, widthPx = 280, placement = 'bottom-start', children }: PopoverProps) {
  const id = useId();
  const [open, setOpen] = useState(false);
  const [button, setButton] = useState<HTMLElement | null>(null);
  const [panel, setPanel] = useState<HTMLElement | null>(null);
  const { floatingStyles } = useFloating({
    placement,
    middleware,
    strategy: 'fixed',
    transform: false,
    elements: { reference: button, floating: open ? panel : null },
    whileElementsMounted: autoUpdate,
  });
  useEffect(() => {
    if (open) (panel?.querySelector<HTMLElement>('[data-autofocus]') ?? panel)?.focus();
  }, [open, panel]);
  return (
    <>
      {trigger({ ref: setButton, popoverTarget: id, 'aria-expanded': open, 'aria-haspopup': 'dialog' })}
      <div
        ref={setPanel}
        id={id}
        popover="auto"
        role="dialog"
        aria-label={label}
        tabIndex={-1}
        className={styles.popover}
        style={{ ...floatingStyles, width: widthPx, visibility: open ? undefined : 'hidden' }}
        onToggle={(event) => event.target === event.currentTarget && setOpen(event.newState === 'open')}
      >
        {open && children(() => panel?.hidePopover())}
      </div>
    </>
  );
}

/** A full-width row in a popover. */
export function MenuButton({ className, ...props }: ButtonProps) {
  return <Button variant="quiet" className={classes(styles.item, className)} {...props} />;
}

/** A part of a popover, ruled off from the one before. */
export function MenuGroup({ title, children }: { title?: string; children: ReactNode }) {
  return (
    <div className={styles.group}>
      {title && <h2 className={styles.groupTitle}>{title}</h2>}
      {children}
    </div>
  );
}
