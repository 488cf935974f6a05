import { useLayoutEffect, useState } from 'react';

/** The inner size of the element that gets the returned ref. It is 0 by 0 until that is laid out. */
export function useElementSize<Target extends HTMLElement>() {
  const [element, ref] = useState<Target | null>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    if (!element) return;
    const observer = new ResizeObserver(() => setSize({ width: element.clientWidth, height: element.clientHeight }));
    observer.observe(element);
    return () => observer.disconnect();
  }, [element]);
  return [ref, size, element] as const;
}
