import { AppError } from '../lib/errors';
import { orderRows } from '../lib/sequences/order';
import { rowCountOf, type TokenScan } from '../lib/sequences/scan';
import type { Settings } from '../lib/sequences/settings';

/** A scan and a view of its rows. They are sent once, and after that named by their version. */
export interface HeldRows {
  version: number;
  data?: { scan: TokenScan; viewRowIds?: Uint32Array };
}

let held: HeldRows | undefined;
let order: { key: string; rowIds: Uint32Array } | undefined;

/** The scan that this worker holds, and the view's rows in the order in which they are read. */
export function heldRows(rows: HeldRows, { shuffle, seed }: Pick<Settings, 'shuffle' | 'seed'>) {
  if (rows.data) held = rows;
  if (!held?.data || held.version !== rows.version)
    throw new AppError({ reason: 'The token counts are gone.', code: 'not-held' });
  const { scan, viewRowIds } = held.data;
  const key = JSON.stringify([rows.version, shuffle && seed]);
  if (order?.key !== key) order = { key, rowIds: orderRows(rowCountOf(scan), viewRowIds, { shuffle, seed }) };
  return { scan, rowIds: order.rowIds };
}
