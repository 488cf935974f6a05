import { X } from 'lucide-react';
import { useId, useLayoutEffect, useRef, type ReactNode } from 'react';
import { IconButton } from './Button';
import styles from './overlay.module.css';

interface DialogProps {
  title: string;
  onClose: () => void;
  widthPx?: number;
  /** The buttons at the foot. */
  actions?: ReactNode;
  children: ReactNode;
}

/** A modal dialog, open while it is rendered. */
export function Dialog({ title, onClose, widthPx = 520, actions, children }: DialogProps) {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = ref.current!;
    dialog.showModal();
    // Closing before removal gives the focus back to what had it.
    return () => dialog.close();
  }, []);
  return (
    <dialog
      ref={ref}
      aria-labelledby={titleId}
      className={styles.dialog}
      style={{ width: widthPx }}
      onCancel={(event) => {
        // A file input inside also fires `cancel`, and it bubbles.
        if (event.target !== event.currentTarget) return;
        event.preventDefault();
        onClose();
      }}
    >
      <h2 id={titleId} className={styles.title}>
        {title}
      </h2>
      <div className={styles.body}>{children}</div>
      {actions && <div className={styles.actions}>{actions}</div>}
      <IconButton label="Close" icon={<X />} className={styles.close} onClick={onClose} />
    </dialog>
  );
}
