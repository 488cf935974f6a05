import { useEffect, useState } from 'react';

/** Laying out and painting a row's text takes about a millisecond on a slow processor. */
const ROWS_PER_FRAME = 8;

/** Which of the rows whose cells are ready to draw now. During a scroll, a screen of new rows fills over several frames. */
export function useFilledRows(readyIds: readonly number[], moving: boolean): ReadonlySet<number> {
  const [painted, setPainted] = useState<ReadonlySet<number>>(new Set());
  const newIds = readyIds.filter((rowId) => !painted.has(rowId));
  const filled = new Set(readyIds);
  if (moving) for (const rowId of newIds.slice(ROWS_PER_FRAME)) filled.delete(rowId);
  useEffect(() => {
    if (newIds.length === 0) return;
    const frame = requestAnimationFrame(() => setPainted(filled));
    return () => cancelAnimationFrame(frame);
  });
  return filled;
}
