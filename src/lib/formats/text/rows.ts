import { Schema } from 'apache-arrow';
import type { ByteSource } from '../../bytes/types';
import { PromiseCache } from '../../cache';
import { AppError, describeError } from '../../errors';
import { buildBatch } from '../../table/build';
import type { RowBatch, RowFault, ScanBatch } from '../../table/types';
import type { Value } from '../../table/value';
import { lineCounter } from './bytes';
import { CHUNK_BYTES } from './content/chunks';
import { placeOf, syntaxOf, type TextLayout } from './layout';
import { type ParsedRecord, recordParser } from './records';
import { fieldOf, type Shape } from './shape';
import type { Syntax } from './syntax';

/** The rows around the visible ones. */
const CACHED_BLOCKS = 16;
const SCAN_BYTES = 2 * 2 ** 20;
/** Short rows of a very wide table are mostly nulls, which take memory though they took no bytes. */
const SCAN_CELLS = 2 ** 21;

/** Gives a row's cells, or the message of its fault. */
type BlockReader = (rowId: number) => ParsedRecord;

/** Reads rows back from the blocks that indexing found. */
export class RowReader {
  readonly #cache = new PromiseCache<BlockReader>(CACHED_BLOCKS);
  readonly #name: string;
  readonly #read: ByteSource['read'];
  readonly #layout: TextLayout;
  readonly #syntax: Syntax;

  constructor(name: string, read: ByteSource['read'], layout: TextLayout) {
    this.#name = name;
    this.#read = read;
    this.#layout = layout;
    this.#syntax = syntaxOf(layout.plan);
  }

  async take(rowIds: readonly number[], columns?: readonly string[], signal?: AbortSignal): Promise<RowBatch> {
    const shapes = this.#shapesOf(columns);
    const records: ParsedRecord[] = [];
    let current: { block: number; reader: BlockReader } | undefined;
    for (const position of Array.from(rowIds.keys()).toSorted((a, b) => rowIds[a]! - rowIds[b]!)) {
      const rowId = rowIds[position]!;
      if (!(rowId >= 0 && rowId < this.#layout.rowCount)) {
        throw new AppError({ subject: this.#name, reason: `There is no row ${rowId}.` });
      }
      const block = this.#blockOf(rowId);
      if (current?.block !== block) current = { block, reader: await this.#cached(block, signal) };
      records[position] = current.reader(rowId);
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
    const { byteStarts, byteEnds, rowStarts } = this.#layout.blocks;
    const maxRows = Math.ceil(SCAN_CELLS / Math.max(8, shapes.length));
    let records: ParsedRecord[] = [];
    for (let rowId = start; rowId < end;) {
      const first = this.#blockOf(rowId);
      let last = first;
      while (rowStarts[last + 1]! < end && byteEnds[last + 1]! - byteStarts[first]! <= SCAN_BYTES) last++;
      const readers = await this.#open(first, last, signal);
      for (const [offset, reader] of readers.entries()) {
        const blockEnd = Math.min(end, rowStarts[first + offset + 1] ?? end);
        while (rowId < blockEnd) {
          records.push(reader(rowId++));
          if (records.length < maxRows && (rowId < blockEnd || first + offset < last)) continue;
          yield { ...this.#build(records, shapes), rowStart: rowId - records.length };
          records = [];
        }
      }
    }
  }

  #shapesOf(columns: readonly string[] | undefined): [string, Shape][] {
    const { shapes } = this.#layout;
    return Array.from(columns ?? shapes.keys(), (name) => {
      const shape = shapes.get(name);
      if (!shape) throw new AppError({ subject: this.#name, reason: `There is no column named ${name}.` });
      return [name, shape];
    });
  }

  /** One past the last block, for the row that stands for a failure. */
  #blockOf(rowId: number): number {
    const { rowStarts } = this.#layout.blocks;
    let [low, high] = [0, rowStarts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (rowStarts[middle]! <= rowId) low = middle;
      else high = middle - 1;
    }
    return low;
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
      const { bounds } = this.#syntax.split(bytes, true);
      if (bounds.length !== 2 * (rowStarts[block + 1]! - rowStarts[block]!)) {
        const reason = 'The file has changed since it was opened.';
        throw new AppError({ subject: this.#name, reason, advice: 'Open it again.', code: 'source-changed' });
      }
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

  #build(records: ParsedRecord[], shapes: [string, Shape][]): RowBatch {
    const faults: RowFault[] = [];
    for (const [index, record] of records.entries())
      if (typeof record === 'string') faults.push({ index, message: record });
    const columns = shapes.map(([name, shape]) =>
      records.map((record): Value => {
        const cell = typeof record === 'string' ? null : (record.get(name) ?? null);
        return cell === null ? null : this.#syntax.convert(shape, cell);
      }),
    );
    const schema = new Schema(shapes.map(([name, shape]) => fieldOf(name, shape)));
    return { batch: buildBatch(schema, columns, records.length), faults };
  }
}
