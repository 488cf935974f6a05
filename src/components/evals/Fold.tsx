import { type ReactNode, useState } from 'react';
import { Disclosure } from '../ui/layout';

/** Draws its content only while it is open: a sample can have thousands of events. */
export function Fold({ title, children }: { title: ReactNode; children: () => ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <Disclosure title={title} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      {open && children()}
    </Disclosure>
  );
}
