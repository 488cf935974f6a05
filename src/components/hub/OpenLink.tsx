import { Globe } from 'lucide-react';
import { Button } from '../ui/Button';
import { Popover } from '../ui/Popover';
import styles from './hub.module.css';
import { HubAddressBox } from './HubAddressBox';

/** The landing page's address box, for every other screen. */
export function OpenLink() {
  return (
    <Popover
      label="Open a link"
      widthPx={600}
      placement="bottom-end"
      trigger={(props) => (
        <Button variant="quiet" icon={<Globe />} className={styles.openLink} {...props}>
          Open link
        </Button>
      )}
    >
      {(close) => (
        <div className={styles.addressPanel}>
          <HubAddressBox onOpen={close} />
        </div>
      )}
    </Popover>
  );
}
