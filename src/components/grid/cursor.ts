/** The keyboard's place in the grid. */
export interface Cursor {
  /** A position in the view, or `HEADER`. */
  position: number;
  column: number;
}

export const HEADER = -1;

/** Where a key takes the cursor, or undefined for a key that is not a move. */
export function moveCursor(
  { position, column }: Cursor,
  key: string,
  { rowCount, columnCount, pageRows }: { rowCount: number; columnCount: number; pageRows: number },
): Cursor | undefined {
  const row = {
    ArrowUp: position - 1,
    ArrowDown: position + 1,
    PageUp: Math.max(0, position - pageRows),
    PageDown: position + pageRows,
    Home: 0,
    End: rowCount - 1,
  }[key];
  if (row !== undefined) return { position: Math.max(HEADER, Math.min(rowCount - 1, row)), column };
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  return step === undefined ? undefined : { position, column: Math.max(0, Math.min(columnCount - 1, column + step)) };
}
