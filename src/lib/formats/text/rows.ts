import type { RecordBatch } from 'apache-arrow';
import { readReleasable, release } from '../../bytes/release';
import type { ByteSource } from '../../bytes/types';
import { PromiseCache } from '../../cache';
import { AppError, describeError } from '../../errors';
import { lowerBound } from '../../search-sorted';
import { buildBatch } from '../../table/build';
import { batchOf, concatBatches } from '../../table/gather';
import type { RowBatch, RowFault, ScanBatch } from '../../table/types';
import type { Value } from '../../value';
import { lineCounter } from './bytes';
import { CHUNK_BYTES } from './content/chunks';
import { placeOf, syntaxOf, type TextLayout } from './layout';
import { type ParsedRecord, recordParser } from './records';
import { schemaOf, type Shapes } from './shape';
import type { Syntax } from './syntax';

/** The rows around the visible ones. */
const CACHED_BLOCKS = 16;
const HUGE_BLOCK_BYTES = 2 ** 24;
/** Skimmed records make no objects, and a read this large is not copied into the cache of a remote file's blocks. */
const SCAN_BYTES = { parsed: 2 * 2 ** 20, skimmed: 4 * 2 ** 20 };
/** Short rows of a very wide table are mostly nulls, which take memory though they took no bytes. */
const SCAN_CELLS = 2 ** 21;

/** Gives a row's cells, or the message of its fault. */
type BlockReader = (rowId: number) => ParsedRecord;
/** It cannot be called again after `isLast`. */
type RangeReader = (rowStart: number, rowEnd: number, isLast: boolean) => RowBatch;

/** Reads rows back from the blocks that indexing found. */
export class RowReader {
  readonly #cache = new PromiseCache<BlockReader>(CACHED_BLOCKS);
  readonly #name: string;
  readonly #read: ByteSource['read'];
  readonly #layout: TextLayout;
  readonly #syntax: Syntax;
  #hugeTurn = Promise.resolve();

  constructor(name: string, read: ByteSource['read'], layout: TextLayout) {
    this.#name = name;
    this.#read = read;
    this.#layout = layout;
    this.#syntax = syntaxOf(layout.plan);
  }

  async take(rowIds: readonly number[], columns?: readonly string[], signal?: AbortSignal): Promise<RowBatch> {
    const shapes = this.#shapesOf(columns);
    if (this.#areHugeAndSkimmed(rowIds)) {
      // One at a time, so that the page's several questions about a row do not each hold a copy.
      const taken = this.#hugeTurn.then(() => this.#takeSkimmed(rowIds, shapes, signal));
      this.#hugeTurn = taken.then(
        () => {},
        () => {},
      );
      return taken;
    }
    const records: ParsedRecord[] = [];
    for (const [block, positions] of this.#byBlock(rowIds)) {
      const read = await this.#cached(block, signal);
      for (const at of positions) records[at] = read(rowIds[at]!);
    }
    return this.#build(records, shapes);
  }

  async *scan(
    start: number,
    end: number,
    columns?: readonly string[],
    signal?: AbortSignal,
  ): AsyncGenerator<ScanBatch> {
    const shapes = this.#shapesOf(columns);
    const { byteStarts, byteEnds, rowStarts, skimmed } = this.#layout.blocks;
    const maxRows = Math.ceil(SCAN_CELLS / Math.max(8, shapes.length));
    for (let rowStart = start; rowStart < end;) {
      const first = this.#blockOf(rowStart);
      const mostBytes = SCAN_BYTES[skimmed[first] ? 'skimmed' : 'parsed'];
      const fits = (block: number) => byteEnds[block]! - byteStarts[first]! <= mostBytes;
      let last = first;
      while (rowStarts[last + 1]! < end && fits(last + 1) && skimmed[last + 1] === skimmed[first]) last++;
      const read = await (skimmed[first]
        ? this.#openSkimmed(first, last, shapes, signal)
        : this.#openParsed(first, last, shapes, signal));
      for (const rowEnd = Math.min(end, rowStarts[last + 1] ?? end); rowStart < rowEnd;) {
        const batchEnd = Math.min(rowEnd, rowStart + maxRows);
        yield { ...read(rowStart, batchEnd, batchEnd === rowEnd), rowStart };
        rowStart = batchEnd;
      }
    }
  }

  /** By block, in the file's order, the positions of its rows among these. */
  #byBlock(rowIds: readonly number[]): Map<number, number[]> {
    const found = new Map<number, number[]>();
    for (const [at, rowId] of Array.from(rowIds.entries()).sort((a, b) => a[1] - b[1])) {
      if (!(rowId >= 0 && rowId < this.#layout.rowCount)) {
        throw new AppError({ subject: this.#name, reason: `There is no row ${rowId}.` });
      }
      const block = this.#blockOf(rowId);
      if (!found.has(block)) found.set(block, []);
      found.get(block)!.push(at);
    }
    return found;
  }

  #areHugeAndSkimmed(rowIds: readonly number[]): boolean {
    const { byteStarts, byteEnds, skimmed } = this.#layout.blocks;
    const blocks = rowIds.map((rowId) => this.#blockOf(rowId));
    const isHuge = (block: number) => byteEnds[block]! - byteStarts[block]! > HUGE_BLOCK_BYTES;
    return blocks.some(isHuge) && blocks.every((block) => skimmed[block]);
  }

  /** Parsing a huge record would hold it three more times, as strings. */
  async #takeSkimmed(rowIds: readonly number[], shapes: Shapes, signal?: AbortSignal): Promise<RowBatch> {
    const batches: RecordBatch[] = [];
    for (const [block, positions] of this.#byBlock(rowIds)) {
      const read = await this.#openSkimmed(block, block, shapes, signal);
      for (const at of positions) batches[at] = read(rowIds[at]!, rowIds[at]! + 1, at === positions.at(-1)).batch;
    }
    return { batch: concatBatches(schemaOf(shapes), batches), faults: [] };
  }

  async #openParsed(first: number, last: number, shapes: Shapes, signal?: AbortSignal): Promise<RangeReader> {
    const readers = await this.#open(first, last, signal);
    const recordAt = (rowId: number) => readers[this.#blockOf(rowId) - first]!(rowId);
    return (start, end) =>
      this.#build(
        Array.from({ length: end - start }, (_, index) => recordAt(start + index)),
        shapes,
      );
  }

  async #openSkimmed(first: number, last: number, shapes: Shapes, signal?: AbortSignal): Promise<RangeReader> {
    const { byteStarts, byteEnds, rowStarts } = this.#layout.blocks;
    const [from, to] = [byteStarts[first]!, byteEnds[last]!];
    const isHuge = to - from > HUGE_BLOCK_BYTES;
    const bytes = await (isHuge ? readReleasable(this.#read, from, to, signal) : this.#read(from, to, signal));
    const bounds = this.#split(bytes, first, last);
    return (start, end, isLast) => {
      const own = bounds.slice(2 * (start - rowStarts[first]!), 2 * (end - rowStarts[first]!));
      const children = this.#syntax.shortcut!.columns(bytes, own, shapes);
      if (isHuge && isLast) release(bytes);
      if (!children) throw this.#changed();
      return { batch: batchOf(schemaOf(shapes), children, end - start), faults: [] };
    };
  }

  #split(bytes: Uint8Array, first: number, last: number): number[] {
    const { rowStarts } = this.#layout.blocks;
    const { bounds } = this.#syntax.split(bytes, true);
    if (bounds.length !== 2 * (rowStarts[last + 1]! - rowStarts[first]!)) throw this.#changed();
    return bounds;
  }

  #changed(): AppError {
    const reason = 'The file has changed since it was opened.';
    return new AppError({ subject: this.#name, reason, advice: 'Open it again.', code: 'source-changed' });
  }

  #shapesOf(columns: readonly string[] | undefined): Shapes {
    const { shapes } = this.#layout;
    return Array.from(columns ?? shapes.keys(), (name) => {
      const shape = shapes.get(name);
      if (!shape) throw new AppError({ subject: this.#name, reason: `There is no column named ${name}.` });
      return [name, shape];
    });
  }

  /** One past the last block, for the row that stands for a failure. */
  #blockOf(rowId: number): number {
    return lowerBound(this.#layout.blocks.rowStarts, rowId + 1) - 1;
  }

  async #cached(block: number, signal?: AbortSignal): Promise<BlockReader> {
    signal?.throwIfAborted();
    const { byteStarts, byteEnds } = this.#layout.blocks;
    const isSmall = byteEnds[block]! - byteStarts[block]! <= 8 * CHUNK_BYTES;
    if (!isSmall) return (await this.#open(block, block, signal))[0]!;
    // Others may be waiting for the same block, so one caller's signal must not end its read.
    return this.#cache.get(String(block), async () => (await this.#open(block, block))[0]!);
  }

  async #open(first: number, last: number, signal?: AbortSignal): Promise<BlockReader[]> {
    const { blocks, plan, encoding = 'utf-8', failure } = this.#layout;
    const { byteStarts, byteEnds, rowStarts, lines } = blocks;
    if (failure && first === byteStarts.length) return [() => describeError(failure)];
    const base = byteStarts[first]!;
    const all = await this.#read(base, byteEnds[last]!, signal);

    return Array.from({ length: last - first + 1 }, (_, offset) => {
      const block = first + offset;
      const bytes = all.subarray(byteStarts[block]! - base, byteEnds[block]! - base);
      const bounds = this.#split(bytes, block, block);
      const parse = recordParser(bytes, bounds, this.#syntax, encoding);
      let recordLines: number[] | undefined;
      return (rowId) => {
        const index = rowId - rowStarts[block]!;
        const record = parse(index);
        if (typeof record !== 'string') return record;
        recordLines ??= bounds.filter((_, at) => at % 2 === 0).map(lineCounter(bytes, lines[block]!));
        return describeError({ subject: this.#name, place: placeOf(plan, recordLines[index]!, rowId), reason: record });
      };
    });
  }

  #build(records: ParsedRecord[], shapes: Shapes): RowBatch {
    const faults: RowFault[] = [];
    for (const [index, record] of records.entries())
      if (typeof record === 'string') faults.push({ index, message: record });
    const columns = shapes.map(([name, shape]) =>
      records.map((record): Value => {
        const cell = typeof record === 'string' ? null : (record.get(name) ?? null);
        return cell === null ? null : this.#syntax.convert(shape, cell);
      }),
    );
    return { batch: buildBatch(schemaOf(shapes), columns, records.length), faults };
  }
}
