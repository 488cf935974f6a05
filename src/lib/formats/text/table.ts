import type { Schema } from 'apache-arrow';
import type { ByteSource } from '../../bytes/types';
import { describeError, errorDetails } from '../../errors';
import { formatBytes, formatCount } from '../../format';
import type { IndexOptions, Partition } from '../../table/types';
import { nextTurn } from '../concurrency';
import { partitionBytesFor } from '../partition';
import type { FileTable } from '../types';
import { CHUNK_BYTES } from './content/chunks';
import type { Spool } from './content/spool';
import { UNREADABLE } from './content/unpacker';
import type { Indexer } from './indexer';
import { describeOddity, keepAsWritten, type TextLayout } from './layout';
import { noticesOf } from './notices';
import { RowReader } from './rows';
import { schemaOf, type Shape } from './shape';
import { TEXT_FORMAT_NAMES } from './sniff';

/** How long indexing runs before it lets the worker answer a request for rows. */
const TURN_MS = 40;
/** Of compressed text. */
const USUAL_EXPANSION = 4;

/** Without an `indexer`, the layout is complete. */
export function textTable(source: ByteSource, layout: TextLayout, spool?: Spool, indexer?: Indexer): FileTable {
  keepAsWritten(layout);
  const rows = new RowReader(source.name, spool?.read ?? source.read, layout);
  const isComplete = () => !indexer || indexer.done || layout.failure !== undefined;
  const readOptions = () => ({ encoding: layout.encoding ?? 'utf-8', ...layout.plan.options }) as const;
  let cached: { shapes: Shape[]; schema: Schema } | undefined;
  let indexing: Promise<unknown> = Promise.resolve();

  function schema(): Schema {
    const shapes = Array.from(layout.shapes.values());
    if (!cached || shapes.some((shape, index) => shape !== cached?.shapes[index])) {
      cached = { shapes, schema: schemaOf(Array.from(layout.shapes)) };
    }
    return cached.schema;
  }

  function warnings(): string[] {
    const { plan, oddities, failure } = layout;
    const counted = [...oddities].flatMap(([oddity, { count, first }]) => describeOddity(oddity, count, first) ?? []);
    const all = [...plan.warnings, ...layout.warnings, ...counted];
    const named = all.map((reason) => describeError({ subject: source.name, reason }));
    return failure ? [describeError(failure), ...named] : named;
  }

  async function index({ signal, onProgress }: IndexOptions): Promise<void> {
    while (indexer && !isComplete()) {
      signal?.throwIfAborted();
      try {
        for (const start = performance.now(); !indexer.done && performance.now() - start < TURN_MS;)
          await indexer.step(signal).finally(() => keepAsWritten(layout));
      } catch (error) {
        const details = errorDetails(error, { subject: source.name, place: `from line ${indexer.line}` });
        if (details.code !== UNREADABLE) throw error;
        layout.failure = { ...details, reason: `${details.reason} The rest of the file was not read.` };
        layout.rowCount++;
      }
      onProgress?.();
      if (!isComplete()) await nextTurn();
    }
  }

  return {
    status: () => ({
      schema: schema(),
      rowCount: layout.rowCount,
      complete: isComplete(),
      progress: isComplete() ? 1 : Math.min(0.99, indexer!.progress()),
      warnings: warnings(),
      notices: noticesOf(layout).map((notice) => ({ ...notice, message: `${source.name}: ${notice.message}` })),
      readOptions: readOptions(),
    }),
    index(options = {}) {
      // Callers take turns, because there is one place in the file to go on from.
      const turn = indexing.then(() => index(options));
      indexing = turn.catch(() => {});
      return turn;
    },
    take: (rowIds, { columns, signal } = {}) => rows.take(rowIds, columns, signal),
    partitions: () => partitionsOf(layout, source.size, spool ? USUAL_EXPANSION : 1),
    scan: ({ rowStart, rowEnd }, { columns, signal } = {}) => rows.scan(rowStart, rowEnd, columns, signal),
    layout: (): TextLayout => ({ ...layout, spool: spool?.blob() }),
    details: async () => [
      {
        title: 'Text file',
        header: ['Format', 'Encoding', 'Compression', 'Size', 'Text', 'Rows'],
        rows: [
          [
            TEXT_FORMAT_NAMES[layout.plan.options.format!],
            readOptions().encoding,
            layout.compression ?? 'none',
            formatBytes(source.size),
            formatBytes(layout.blocks.byteEnds.at(-1) ?? 0),
            formatCount(layout.rowCount),
          ],
        ],
      },
    ],
  };
}

/** Their size follows from the file's alone, so that they stay as they are while the index grows. */
function partitionsOf({ blocks, rowCount }: TextLayout, storedBytes: number, expansion: number): Partition[] {
  const { byteStarts, byteEnds, rowStarts } = blocks;
  const storedShare = storedBytes / (byteEnds.at(-1) ?? 1);
  const partitions: Partition[] = [];
  const targetBytes = partitionBytesFor(storedBytes * expansion);
  let [rowStart, byteStart, rowBytes] = [0, 0, 0];
  for (const [block, byteEnd] of byteEnds.entries()) {
    // Only a long row makes a block of more than two chunks.
    const blockBytes = byteEnd - byteStarts[block]!;
    if (blockBytes > 2 * CHUNK_BYTES) rowBytes = Math.max(rowBytes, blockBytes);
    const isLast = block === byteEnds.length - 1;
    if (!isLast && byteEnd - byteStart < targetBytes) continue;
    const rowEnd = isLast ? rowCount : rowStarts[block + 1]!;
    partitions.push({ rowStart, rowEnd, byteCount: Math.round((byteEnd - byteStart) * storedShare), rowBytes });
    [rowStart, byteStart, rowBytes] = [rowEnd, byteEnd, 0];
  }
  return partitions;
}
