import { create } from 'zustand';
import type { CellPreview } from '../lib/cells/preview';
import type { DerivedColumn } from '../lib/table/derived';
import { onTableChange, useDataset } from './dataset';

/** A derived column of the open table, perhaps still being filled. */
export interface LiveColumn extends DerivedColumn {
  /** Equal keys mean equal values, once complete. */
  key: string;
  complete: boolean;
  /** Which rows have their value while it is not complete. None, without this. */
  isKnown?: (rowId: number) => boolean;
  /** For filters only: the grid does not show it. */
  hidden?: boolean;
}

export const useDerived = create<{ columns: LiveColumn[] }>(() => ({ columns: [] }));

onTableChange(() => useDerived.setState({ columns: [] }));

/** Adds the column, or replaces the one of that name. Call it again after filling in more values, to redraw. */
export function putDerived(column: LiveColumn): void {
  useDerived.setState(({ columns }) => {
    const index = columns.findIndex(({ name }) => name === column.name);
    return { columns: index < 0 ? [...columns, column] : columns.with(index, column) };
  });
}

export function removeDerived(name: string): void {
  useDerived.setState(({ columns }) => ({ columns: columns.filter((column) => column.name !== name) }));
}

/** `name`, with underscores after it while the open table stores a column of that name. */
export function freeColumnName(name: string): string {
  const taken = useDataset.getState().table?.columns.some((column) => column.name === name);
  return taken ? freeColumnName(`${name}_`) : name;
}

/** A row's value as the grid shows it, or undefined while it is not known. */
export function derivedCell(
  { type, values, nullValue, complete, isKnown }: LiveColumn,
  rowId: number,
): CellPreview | undefined {
  const value = values[rowId];
  if (value === undefined || (!complete && !isKnown?.(rowId))) return undefined;
  if (Object.is(value, nullValue)) return { kind: 'null', text: 'null' };
  if (type.kind === 'label') return { kind: 'value', text: type.names[value] ?? String(value) };
  return { kind: 'value', text: String(type.kind === 'boolean' ? value !== 0 : value) };
}
