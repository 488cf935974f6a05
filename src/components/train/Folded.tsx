import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { Disclosure } from '../ui/layout';

/** Folded settings that open by themselves when there is something in them to see, and then stay open. */
export function Folded({ title, reveal, children }: { title: string; reveal: boolean; children: ReactNode }) {
  const ref = useRef<HTMLDetailsElement>(null);
  useLayoutEffect(() => {
    if (reveal && ref.current) ref.current.open = true;
  }, [reveal]);
  return (
    <Disclosure ref={ref} title={title}>
      {children}
    </Disclosure>
  );
}
