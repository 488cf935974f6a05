import type { Column } from '../../lib/table/value';

export function ColumnSummary(_: { column: Column }) {
  return null;
}
