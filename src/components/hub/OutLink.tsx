import { ExternalLink } from 'lucide-react';
import styles from './hub.module.css';

/** Opens in a new tab, so that this one keeps its files. */
export function OutLink({ href, children }: { href: string; children: string }) {
  return (
    <a href={href} target="_blank" rel="noreferrer" className={styles.outLink}>
      {children}
      <ExternalLink />
    </a>
  );
}
