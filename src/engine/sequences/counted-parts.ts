// Counts are also kept by partition, under the key of its content. So a step that changes one row of a large table has
// only that row's partition counted again.
import { LRUCache } from 'lru-cache';
import type { TokenScan } from '../../lib/sequences/scan';
import { contentKey } from '../../lib/arrays/rows';
import type { Partition } from '../../lib/table/types';
import { digestKey } from '../core/keys';
import { sizeOf } from '../core/size';
import type { Context } from '../core/task';

/** A few million rows. */
const MAX_KEPT_BYTES = 128 * 2 ** 20;

export interface CountedPart {
  rowStart: number;
  scan: TokenScan;
  hashes: Int32Array;
}

/** Rows before it may have come or gone, and its examples name rows by id. */
function movedTo(rowStart: number, part: CountedPart): CountedPart {
  const examples = Object.entries(part.scan.examples).map(([id, example]) => {
    return [id, { ...example, rowId: example.rowId + rowStart - part.rowStart }] as const;
  });
  return { ...part, rowStart, scan: { ...part.scan, examples: Object.fromEntries(examples) } };
}

/** What every row has, for a whole table. */
export type Bulk = Pick<TokenScan, 'counts' | 'flags'> & { hashes: Int32Array };

export function emptyBulk(rowCount: number, documentsPerRow: number): Bulk {
  const documentCount = rowCount * documentsPerRow;
  return {
    counts: new Int32Array(documentCount),
    flags: new Int32Array(documentCount),
    hashes: new Int32Array(2 * rowCount),
  };
}

function placed(whole: Int32Array, part: Int32Array, start: number): Int32Array {
  whole.set(part, start);
  return whole.subarray(start, start + part.length);
}

/** Copies a part's bulk into the whole, and gives the part with views of that, so that no row is held twice. */
export function placePart(bulk: Bulk, { rowStart, scan, hashes }: CountedPart): CountedPart {
  const first = rowStart * scan.documentsPerRow;
  const [counts, flags] = [placed(bulk.counts, scan.counts, first), placed(bulk.flags, scan.flags, first)];
  return { rowStart, scan: { ...scan, counts, flags }, hashes: placed(bulk.hashes, hashes, 2 * rowStart) };
}

/** `how` is all that a partition's counts depend on besides its rows. */
export function countedParts({ memo }: Context, tableKey: string, how: unknown) {
  const kept = memo(
    ['counted parts'],
    () => new LRUCache<string, CountedPart>({ maxSize: MAX_KEPT_BYTES, sizeCalculation: (part) => sizeOf(part) }),
  );
  const prefix = digestKey(how);
  const keyOf = (partition: Partition) =>
    `${prefix} ${contentKey(tableKey, partition)} ${partition.rowEnd - partition.rowStart}`;
  return {
    get(partition: Partition): CountedPart | undefined {
      const part = kept.get(keyOf(partition));
      return part && movedTo(partition.rowStart, part);
    },
    set: (partition: Partition, part: CountedPart) => void kept.set(keyOf(partition), part),
  };
}
