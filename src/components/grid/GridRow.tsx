import { TriangleAlert } from 'lucide-react';
import { memo } from 'react';
import type { CellPreview } from '../../lib/cells/preview';
import { formatCount } from '../../lib/format';
import { derivedCell } from '../../state/derived';
import { classes } from '../ui/classes';
import { Marked } from '../ui/LongText';
import { useObjectUrl } from '../ui/useObjectUrl';
import { cellStyle, isNumeric, type GridColumn } from './columns';
import styles from './grid.module.css';

export const ACTIVE_CELL_ID = 'active-cell';

function Thumbnail({ image }: { image: Blob }) {
  return <img ref={useObjectUrl(image)} alt="" className={styles.thumbnail} />;
}

function CellContent({ cell }: { cell: CellPreview }) {
  return (
    <>
      {cell.kind === 'fault' && <TriangleAlert />}
      {cell.image && <Thumbnail image={cell.image} />}
      <bdi title={cell.kind === 'fault' ? cell.text : undefined}>
        <Marked text={cell.text} spans={cell.matches} />
      </bdi>
    </>
  );
}

interface GridRowProps {
  position: number;
  rowId: number;
  cells: ReadonlyMap<string, CellPreview> | undefined;
  columns: readonly GridColumn[];
  numberPx: number;
  isOpen: boolean;
  /** The index of the column with the keyboard's cursor, if it is in this row. */
  activeColumn: number | undefined;
  onPick: (position: number, column?: number) => void;
}

export const GridRow = memo(function GridRow({
  position,
  rowId,
  cells,
  columns,
  numberPx,
  isOpen,
  activeColumn,
  onPick,
}: GridRowProps) {
  return (
    <div role="row" aria-rowindex={position + 2} aria-selected={isOpen} className={styles.row}>
      <div
        role="rowheader"
        aria-colindex={1}
        className={classes(styles.cell, styles.number)}
        style={{ width: numberPx }}
        onClick={() => onPick(position)}
      >
        {formatCount(rowId)}
      </div>
      {columns.map(({ column, derived, index, pinned }, drawnIndex) => {
        const cell = derived ? derivedCell(derived, rowId) : cells?.get(column.name);
        return (
          <div
            key={column.name}
            id={index === activeColumn ? ACTIVE_CELL_ID : undefined}
            role="gridcell"
            aria-colindex={index + 2}
            aria-busy={cell ? undefined : true}
            data-column={column.name}
            data-kind={cell?.kind}
            className={classes(
              styles.cell,
              pinned && styles.pinned,
              isNumeric(column) && styles.numeric,
              index === activeColumn && styles.active,
            )}
            style={cellStyle(columns, drawnIndex, numberPx)}
            onClick={() => onPick(position, index)}
          >
            {cell && <CellContent cell={cell} />}
          </div>
        );
      })}
    </div>
  );
});
