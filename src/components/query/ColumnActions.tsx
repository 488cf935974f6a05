import type { Column } from '../../lib/table/value';

export function ColumnActions(_: { column: Column; onDone: () => void }) {
  return null;
}
