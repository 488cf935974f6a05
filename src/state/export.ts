// Turns any stream of Arrow batches into a file on disk, or into Parquet shards for the Hub.
import type { Bytes } from '../lib/bytes/types';
import type { EncodeOptions, Shard } from '../lib/export/types';
import { formatBytes, plural } from '../lib/format';
import type { FileTotals } from '../workers/jobs/export-file';
import { Lane } from '../workers/lane';
import { pool } from '../workers/pool';
import { jobsOf } from '../workers/protocol';
import { track } from './activity';
import { notify } from './alerts';
import { chooseDestination } from './export-destination';

const jobs = jobsOf<typeof import('../workers/jobs/export-file')>('export-file');

/** In Arrow. A shard is held whole while it uploads. */
const SHARD_BYTES = 300e6;

export interface ExportSource {
  /** The file's name, without an extension. */
  name: string;
  /** What it holds: "8,204 rows". */
  label: string;
  rowCount?: number;
  /**
   * Each from `packBatch`, and not used again. All have one schema, and there is at least one, if need be of no rows.
   * A source that needs a worker of its own can save its memory by sharing the encoder's, where it is given one.
   */
  batches(signal: AbortSignal, encoder?: Lane): AsyncIterable<Uint8Array>;
}

/** The results of `run`, in the order of `items`. Only as many run ahead as the pool has workers. */
export async function* inOrder<Item, Result>(
  items: Iterable<Item>,
  run: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const running: Promise<Result>[] = [];
  for (const item of items) {
    const result = run(item);
    // A failure is thrown when its turn comes, if it does.
    result.catch(() => {});
    if (running.push(result) > pool.size) yield await running.shift()!;
  }
  while (running.length > 0) yield await running.shift()!;
}

/** The bytes are overwritten once it has finished. */
type Write = (bytes: Bytes, rowCount: number) => void | Promise<void>;

/** Takes the next batch only when the encoder is ready for it and `write` has caught up. */
async function encodeFile(
  batchesIn: (lane: Lane) => AsyncIterable<Uint8Array>,
  options: EncodeOptions,
  write: Write,
  signal: AbortSignal,
): Promise<FileTotals> {
  const lane = new Lane();
  let spare = new ArrayBuffer(0);
  async function feed(packed: Uint8Array | null): Promise<FileTotals> {
    const transfer = packed ? [spare, packed.buffer as ArrayBuffer] : [spare];
    const { bytes, totals } = await lane.run(jobs.feed, { packed, spare }, { signal, transfer });
    if (bytes.length > 0) await write(bytes, totals.rowCount);
    spare = bytes.buffer;
    return totals;
  }
  try {
    await lane.run(jobs.begin, options, { signal });
    for await (const packed of batchesIn(lane)) await feed(packed);
    return await feed(null);
  } finally {
    lane.terminate();
  }
}

/** Call it from a click, which the file picker needs. Nothing is saved unless it all is. `onStart` follows the picker. */
export async function saveExport(source: ExportSource, options: EncodeOptions, onStart?: () => void): Promise<void> {
  const destination = await chooseDestination(source.name, options.format);
  onStart?.();
  const stop = new AbortController();
  let byteCount = 0;
  try {
    const { rowCount, nulledCount } = await track(
      `Exporting ${source.label}`,
      async ({ signal, progress }) => {
        const write: Write = (bytes, doneRows) => {
          byteCount += bytes.length;
          progress({ byteCount, share: source.rowCount ? doneRows / source.rowCount : undefined });
          return destination.write(bytes);
        };
        const totals = await encodeFile((lane) => source.batches(signal, lane), options, write, signal);
        signal.throwIfAborted();
        await destination.close();
        return totals;
      },
      stop.signal,
    );
    const nulled = nulledCount > 0 ? ` It has null for ${plural(nulledCount, 'NaN or infinite number')}.` : '';
    notify(`Saved ${destination.name}: ${plural(rowCount, 'row')}, ${formatBytes(byteCount)}.${nulled}`);
  } catch (error) {
    stop.abort();
    await destination.abort?.().catch(() => {});
    throw error;
  }
}

/** The source as Parquet files, each made when the one before has been taken. */
export async function* exportShards(source: ExportSource, outerSignal: AbortSignal): AsyncGenerator<Shard> {
  const stop = new AbortController();
  const signal = AbortSignal.any([outerSignal, stop.signal]);
  const batches = source.batches(signal)[Symbol.asyncIterator]();
  try {
    let next = await batches.next();
    async function* shardBatches(): AsyncGenerator<Uint8Array> {
      for (let byteCount = 0; !next.done && byteCount < SHARD_BYTES; next = await batches.next()) {
        byteCount += next.value.length;
        yield next.value;
      }
    }
    while (!next.done) {
      const parts: Blob[] = [];
      const totals = await encodeFile(
        shardBatches,
        { format: 'parquet' },
        (bytes) => void parts.push(new Blob([bytes])),
        signal,
      );
      yield { ...totals, blob: new Blob(parts) };
    }
  } finally {
    stop.abort();
    await batches.return?.();
  }
}
