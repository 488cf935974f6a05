import type { TensorName } from '../../lib/sequences/collate';
import { themeColor } from '../../state/theme';
import { POSITION_SHADES, SHADE, shadeRow, type Cell, type Matrix } from './matrix-cells';

/** The part of the matrix that the canvas shows, in CSS pixels. */
export interface Viewport {
  width: number;
  scrollLeft: number;
  cellWidth: number;
  rowHeight: number;
}

export interface Palette {
  /** By shade: a colour and how much of it. */
  fills: [color: string, alpha: number][];
  text: string;
  font: string;
}

/** Cells this wide are ruled apart, and rows this high. */
const RULED_PX = 5;
/** Cells this wide hold their text. */
export const LABELLED_PX = 56;
const LABEL_CHARACTERS = 8;

/** The legend is drawn from this too. `pale` leaves the cells light enough to write on. */
export function shadeColors(pale: boolean): [variable: string, alpha: number][] {
  const strength = pale ? 0.3 : 1;
  return [
    ['--surface', 0],
    ['--series-0', 0.85 * strength],
    ['--series-2', 0.85 * strength],
    ['--series-3', pale ? 0.5 : 1],
    ['--border', pale ? 0.55 : 0.9],
    ['--series-5', 0.7 * strength],
    ['--text-muted', 0.5 * strength],
    ['--series-0', 0.4 * strength],
    ['--series-2', 0.4 * strength],
    ...Array.from({ length: POSITION_SHADES }, (_, at): [string, number] => [
      '--series-0',
      (0.25 + (0.75 * at) / POSITION_SHADES) * strength,
    ]),
  ];
}

export function readPalette(pale: boolean): Palette {
  return {
    fills: shadeColors(pale).map(([variable, alpha]) => [themeColor(variable), alpha]),
    text: themeColor('--text'),
    font: `11px ${themeColor('--font-mono')}`,
  };
}

export function visibleColumns({ columnCount }: Matrix, { width, scrollLeft, cellWidth }: Viewport): [number, number] {
  return [Math.floor(scrollLeft / cellWidth), Math.min(columnCount, Math.ceil((scrollLeft + width) / cellWidth))];
}

/** Draws runs of like cells, so the cost follows what can be seen and not the batch's half a million tokens. */
export function paintMatrix(
  canvas: HTMLCanvasElement,
  matrix: Matrix,
  tensor: TensorName,
  viewport: Viewport,
  palette: Palette,
  labelOf: (cell: Cell) => string,
): void {
  const { batch, leadCount } = matrix;
  const { cellWidth, rowHeight, scrollLeft } = viewport;
  const scale = devicePixelRatio;
  const [width, height] = [Math.round(viewport.width * scale), Math.round(batch.sequences.length * rowHeight * scale)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d')!;
  const xOf = (column: number) => Math.round((column * cellWidth - scrollLeft) * scale);
  const yOf = (row: number) => Math.round(row * rowHeight * scale);
  const line = Math.round(scale);
  const barHeight =
    Math.ceil(rowHeight * scale) - (rowHeight >= 3 * RULED_PX ? 2 * line : rowHeight >= RULED_PX ? line : 0);
  const [first, last] = visibleColumns(matrix, viewport);
  const shades = new Uint8Array(matrix.columnCount);
  context.clearRect(0, 0, width, height);

  for (const [row, { pieces }] of batch.sequences.entries()) {
    shadeRow(matrix, row, tensor, shades);
    let paintedTo = -Infinity;
    for (let start = first, end = first; start < last; start = end) {
      const shade = shades[start]!;
      while (end < last && shades[end] === shade) end++;
      const left = Math.max(xOf(start), paintedTo);
      // A special token is given a pixel however narrow it is, because it is what one looks for.
      const right = shade === SHADE.special ? Math.max(xOf(end), xOf(start) + line) : xOf(end);
      if (right <= left) continue;
      [context.fillStyle, context.globalAlpha] = palette.fills[shade]!;
      context.fillRect(left, yOf(row), right - left, barHeight);
      paintedTo = right;
    }
    [context.fillStyle, context.globalAlpha] = [palette.text, 1];
    for (const { column, size } of pieces.slice(1)) {
      if (size * cellWidth >= RULED_PX) context.fillRect(xOf(leadCount + column) - line, yOf(row), line, barHeight);
    }
  }

  if (cellWidth >= RULED_PX)
    for (let column = first + 1; column < last; column++) context.clearRect(xOf(column), 0, line, height);
  if (leadCount > 0) context.fillRect(xOf(leadCount) - line, 0, 2 * line, height);
  if (leadCount + batch.width < matrix.columnCount)
    context.fillRect(xOf(leadCount + batch.width) - line, 0, 2 * line, height);
  if (cellWidth < LABELLED_PX) return;

  context.save();
  context.scale(scale, scale);
  Object.assign(context, { font: palette.font, textAlign: 'center', textBaseline: 'middle' });
  for (let row = 0; row < batch.sequences.length; row++) {
    for (let column = first; column < last; column++) {
      const characters = Array.from(labelOf({ row, column }));
      const label =
        characters.length > LABEL_CHARACTERS + 2
          ? `${characters.slice(0, LABEL_CHARACTERS + 1).join('')}…`
          : characters.join('');
      context.fillText(label, (column + 0.5) * cellWidth - scrollLeft, (row + 0.5) * rowHeight, cellWidth - 4);
    }
  }
  context.restore();
}
