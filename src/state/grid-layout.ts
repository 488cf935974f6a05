import { create } from 'zustand';
import { useDataset } from './dataset';

/** By column name. It lasts as long as the dataset is open. */
export interface GridLayout {
  /** Set by the user. */
  widths: ReadonlyMap<string, number>;
  /** From the first values that were seen. */
  fittedWidths: ReadonlyMap<string, number>;
  hidden: readonly string[];
  pinned: readonly string[];
}

const EMPTY: GridLayout = { widths: new Map(), fittedWidths: new Map(), hidden: [], pinned: [] };

export const useGridLayout = create<GridLayout>(() => EMPTY);

let datasetId = useDataset.getState().dataset?.id;
useDataset.subscribe(({ dataset }) => {
  if (!dataset || dataset.id === datasetId) return;
  datasetId = dataset.id;
  useGridLayout.setState(EMPTY);
});

const MIN_WIDTH_PX = 64;
const MAX_WIDTH_PX = 1600;

export function resizeColumn(name: string, widthPx: number): void {
  const width = Math.round(Math.min(MAX_WIDTH_PX, Math.max(MIN_WIDTH_PX, widthPx)));
  useGridLayout.setState(({ widths }) => ({ widths: new Map(widths).set(name, width) }));
}

export function markColumn(list: 'hidden' | 'pinned', name: string, marked: boolean): void {
  useGridLayout.setState((layout) => ({
    [list]: [...layout[list].filter((other) => other !== name), ...(marked ? [name] : [])],
  }));
}
