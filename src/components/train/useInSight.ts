import { useEffect, useRef } from 'react';

/** Scrolls the element that gets this ref into view when it appears, and whenever `identity` changes. */
export function useInSight(identity?: string) {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    ref.current?.scrollIntoView({ block: 'nearest' });
  }, [identity]);
  return ref;
}
