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
  /** By shade: the four bytes of its pixel. */
  colors: Uint32Array;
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
    colors: pixelsOf(shadeColors(pale)),
    text: themeColor('--text'),
    font: `11px ${themeColor('--font-mono')}`,
  };
}

export function visibleColumns({ columnCount }: Matrix, { width, scrollLeft, cellWidth }: Viewport): [number, number] {
  return [Math.floor(scrollLeft / cellWidth), Math.min(columnCount, Math.ceil((scrollLeft + width) / cellWidth))];
}

function pixelsOf(fills: [variable: string, alpha: number][]): Uint32Array {
  const context = new OffscreenCanvas(fills.length, 1).getContext('2d', { willReadFrequently: true })!;
  for (const [at, [variable, alpha]] of fills.entries()) {
    [context.fillStyle, context.globalAlpha] = [themeColor(variable), alpha];
    context.fillRect(at, 0, 1, 1);
  }
  return new Uint32Array(context.getImageData(0, 0, fills.length, 1).data.buffer);
}

/** Cells are written as pixels, so the cost follows the canvas and not the batch's half a million tokens. */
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
  const { colors } = palette;
  const image = context.createImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let row = 0; row < batch.sequences.length; row++) {
    shadeRow(matrix, row, tensor, shades);
    const top = yOf(row) * width;
    const scanline = pixels.subarray(top, top + width);
    for (let x = 0; x < width; x++)
      scanline[x] = colors[shades[Math.floor(((x + 0.5) / scale + scrollLeft) / cellWidth)] ?? SHADE.none]!;
    // A special token is given a pixel however narrow it is, because it is what one looks for.
    for (let column = first - 1; (column = shades.indexOf(SHADE.special, column + 1)) >= 0 && column < last;) {
      scanline[Math.min(width - 1, xOf(column))] = colors[SHADE.special]!;
    }
    for (let y = 1; y < barHeight; y++) pixels.copyWithin(top + y * width, top, top + width);
  }
  context.putImageData(image, 0, 0);

  context.fillStyle = palette.text;
  for (const [row, { columns }] of batch.sequences.entries()) {
    for (let at = 1; at < columns.length - 1; at++) {
      const isWide = (columns[at + 1]! - columns[at]!) * cellWidth >= RULED_PX;
      if (isWide) context.fillRect(xOf(leadCount + columns[at]!) - line, yOf(row), line, barHeight);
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
