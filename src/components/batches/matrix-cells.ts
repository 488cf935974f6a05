import { IGNORED_LABEL, type TensorName } from '../../lib/sequences/collate';
import type { BatchPreview } from '../../lib/sequences/preview';

/** What a cell is drawn as. */
export const SHADE = {
  none: 0,
  content: 1,
  otherContent: 2,
  special: 3,
  padding: 4,
  cut: 5,
  masked: 6,
  maskedContent: 7,
  otherMaskedContent: 8,
  firstPosition: 9,
} as const;
/** Positions run through this many shades, from `firstPosition`. */
export const POSITION_SHADES = 12;

/** A batch with the tokens that were cut from it on either side. Columns count from the first of those. */
export interface Matrix {
  batch: BatchPreview;
  /** The columns before the batch's first, and all of them. */
  leadCount: number;
  columnCount: number;
}

export interface Cell {
  row: number;
  column: number;
}

export function toMatrix(batch: BatchPreview): Matrix {
  const most = (side: 'cutBefore' | 'cutAfter') =>
    Math.max(0, ...batch.sequences.map((sequence) => sequence[side].ids.length));
  return {
    batch,
    leadCount: most('cutBefore'),
    columnCount: Math.max(1, most('cutBefore') + batch.width + most('cutAfter')),
  };
}

/** Where a cell is in the tensors, if it is in them. */
export function tensorIndex({ batch: { tensors }, leadCount }: Matrix, { row, column }: Cell): number | undefined {
  const index = tensors.offsets[row]! + column - leadCount;
  return column >= leadCount && index < tensors.offsets[row + 1]! ? index : undefined;
}

export function tokenAt(matrix: Matrix, cell: Cell): number | undefined {
  const { batch, leadCount } = matrix;
  const index = tensorIndex(matrix, cell);
  if (index !== undefined) return batch.tensors.input_ids[index];
  const { cutBefore, cutAfter } = batch.sequences[cell.row]!;
  const position = cell.column - leadCount;
  return position < 0 ? cutBefore.ids[cutBefore.ids.length + position] : cutAfter.ids[position - batch.width];
}

/** The document that a cell belongs to, or the nearest one. */
export function pieceAt({ batch, leadCount }: Matrix, { row, column }: Cell): { rowId: number; part: number } {
  const { rowIds, parts, columns } = batch.sequences[row]!;
  const at = Math.max(
    0,
    rowIds.findLastIndex((_, piece) => columns[piece]! <= column - leadCount),
  );
  return { rowId: rowIds[at]!, part: parts[at]! };
}

/** Fills `shades`, which has a place for each column, for one row. */
export function shadeRow({ batch, leadCount }: Matrix, row: number, tensor: TensorName, shades: Uint8Array): void {
  const { tensors, special, width } = batch;
  const { columns, cutBefore, cutAfter } = batch.sequences[row]!;
  const shift = tensors.offsets[row]! - leadCount;
  shades.fill(SHADE.none);
  shades.fill(SHADE.cut, leadCount - cutBefore.ids.length, leadCount);
  shades.fill(SHADE.padding, leadCount, tensors.offsets[row + 1]! - shift);
  shades.fill(SHADE.cut, leadCount + width, leadCount + width + cutAfter.ids.length);
  for (let at = 0; at < columns.length - 1; at++) {
    const [start, end] = [leadCount + columns[at]!, leadCount + columns[at + 1]!];
    const other = at % 2 === 1 && tensor === 'input_ids';
    shades.fill(other ? SHADE.otherContent : SHADE.content, start, end);
    if (tensor === 'input_ids') {
      const masked = other ? SHADE.otherMaskedContent : SHADE.maskedContent;
      for (let next = start; next < end; next++) {
        if (special[next + shift]) shades[next] = SHADE.special;
        else if (tensors.labels[next + shift] === IGNORED_LABEL) shades[next] = masked;
      }
    } else if (tensor === 'labels') {
      for (let next = start; next < end; next++)
        if (tensors.labels[next + shift] === IGNORED_LABEL) shades[next] = SHADE.masked;
    } else if (tensor === 'position_ids') {
      const scale = POSITION_SHADES / width;
      for (let next = start; next < end; next++)
        shades[next] = SHADE.firstPosition + tensors.position_ids[next + shift]! * scale;
    }
  }
}
