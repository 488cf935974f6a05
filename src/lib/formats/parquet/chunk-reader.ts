import type { Data, Field } from 'apache-arrow';
import type { ByteSource } from '../../bytes/types';
import { describeError } from '../../errors';
import { formatCount } from '../../format';
import { Damage, keepDamage } from '../damage';
import { damagedPiece, joinPieces, type Piece } from '../pieces';
import type { ByteRange, PrefetchingSource } from '../prefetch';
import { verifyChecksums } from './checksum';
import type { DecodeColumn } from './column-decoder';
import type { Decoders } from './decoders';
import { type Chunk, decodedBytes, type RowGroup } from './footer';
import type { StoredColumn } from './schema-tree';
import { ENCODING, isDictionaryEncoding, PHYSICAL } from './format';
import { markWrapped } from './int96';
import { LargePages } from './large/large-pages';
import { PageDirectory } from './page-directory';
import { type LeafPages, splitPages } from './page-header';
import {
  ASSUMED_DICTIONARY_ROW_BYTES,
  MAX_EXPANDED_PIECE_BYTES,
  MAX_PIECE_ROWS,
  type ReadSizes,
  SINGLE_PAGE_ROWS,
} from './sizes';
import { isFlatBytes } from './flat/decode';
import { longestEntry } from './flat/dictionary';

const NO_BYTES: ByteRange = { start: 0, end: 0 };
/** A chunk is read whole by at most this many partitions. */
const MAX_WALKED_SHARES = 3;

/** What every row group shares about a top-level column. */
export interface FileColumn {
  source: PrefetchingSource;
  decoders: Decoders;
  sizes: ReadSizes;
  stored: StoredColumn;
  field: Field;
  decode: DecodeColumn;
  /** Only for INT96 timestamps. */
  decodeInMilliseconds?: DecodeColumn;
  /** In Arrow, as last measured. */
  rowBytes?: number;
}

/** One top-level column in one row group. Rows count from the start of the group. */
export class ChunkReader {
  readonly #column: FileColumn;
  readonly #group: RowGroup;
  /** By leaf of this column. */
  readonly #chunks: Chunk[];
  readonly #pages: { directory: PageDirectory; large: LargePages }[] = [];

  constructor(column: FileColumn, group: RowGroup, groupChunks: Chunk[]) {
    this.#column = column;
    this.#group = group;
    this.#chunks = column.stored.leaves.map((leaf) => groupChunks[leaf.index]!);
  }

  /** The chunks that reading these rows takes whole, which is known without any I/O. */
  wholeRanges(start: number, end: number): ByteRange[] {
    return this.#chunks.filter((chunk) => this.#readsWhole(chunk, start, end));
  }

  /** The chunks in which to walk to these rows in memory. A local read for each page's header would take longer. */
  walkedRanges(start: number, end: number): ByteRange[] {
    return this.#chunks.filter((chunk) => this.#walksInMemory(chunk, start, end));
  }

  /** The other bytes that hold these rows, but for pages that are streamed. */
  byteRanges(start: number, end: number, signal?: AbortSignal): Promise<ByteRange[]> {
    const isAll = start === 0 && end === this.#group.rowCount;
    return Promise.all(
      this.#chunks.map(async (chunk, leaf) => {
        if (this.#walksInMemory(chunk, start, end)) return NO_BYTES;
        if (await this.#pagesOf(leaf).large.holds(start, end, signal)) return NO_BYTES;
        if (isAll || this.#readsWhole(chunk, start, end)) return chunk;
        const { pages } = await this.#directory(leaf).locate(start, end, signal);
        return { start: pages[0]!.start, end: pages.at(-1)!.end };
      }),
    );
  }

  /** Where to end a piece of about `targetBytes`, and no later than `limit`. */
  async pieceEnd(start: number, limit: number, targetBytes: number, signal?: AbortSignal): Promise<number> {
    let end = await this.#pageEnd(start, limit, targetBytes, signal);
    for (const leaf of this.#chunks.keys())
      end = await this.#pagesOf(leaf).large.pieceEnd(start, end, targetBytes, signal);
    return end;
  }

  /** The same, with a page of the largest leaf. */
  async #pageEnd(start: number, limit: number, targetBytes: number, signal?: AbortSignal): Promise<number> {
    const sizes = this.#chunks.map(decodedBytes);
    const leaf = sizes.reduce((largest, size, at) => (size > sizes[largest]! ? at : largest), 0);
    const chunk = this.#chunks[leaf]!;
    const totalBytes = sizes.reduce((sum, size) => sum + size, 1);
    const end = Math.min(limit, start + this.#maxRows(totalBytes));
    if (this.#readsWhole(chunk, start, end)) return end;

    const guess = Math.min(end, start + Math.max(1, Math.floor((targetBytes * this.#group.rowCount) / totalBytes)));
    const { pages, rowEnd } = await this.#directory(leaf).locate(start, guess, signal);
    // The guess is from the average row. The pages' own sizes show where these rows are larger.
    const storedTarget = (2 * targetBytes * (chunk.end - chunk.start)) / totalBytes;
    const beyond = pages.find((page) => page.start - pages[0]!.start > storedTarget && page.firstRow > start + 1);
    return Math.min(end, beyond ? beyond.firstRow - Number(beyond.continuesRow) : rowEnd);
  }

  /** Damage is narrowed down to the pages at fault, whose rows are marked. */
  async read(start: number, end: number, signal?: AbortSignal, dictionaries = false): Promise<Piece> {
    const { source } = this.#column;
    const piece = await source
      .borrow((read) => this.#decode(read, start, end, true, signal, dictionaries))
      .catch(keepDamage);
    if (!(piece instanceof Damage)) return piece;
    const located = await Promise.all(this.#chunks.map((_, leaf) => this.#directory(leaf).locate(start, end, signal)));
    const pages = located.flatMap((leaf) => leaf.pages);
    const cuts = pages.flatMap(({ firstRow, continuesRow }) => [firstRow - Number(continuesRow), firstRow]);
    const bounds = [start, ...new Set(cuts.filter((row) => row > start && row < end)), end].sort((a, b) => a - b);
    const pieces: Piece[] = [];
    for (let at = 1; at < bounds.length; at++) {
      const [from, to] = [bounds[at - 1]!, bounds[at]!];
      const part = await this.#decode(source.read, from, to, false, signal).catch(keepDamage);
      pieces.push(part instanceof Damage ? await this.#damaged(from, to, part, signal) : part);
    }
    return joinPieces(this.#column.field, pieces);
  }

  #pagesOf(leaf: number): { directory: PageDirectory; large: LargePages } {
    const { source, decoders, stored, sizes } = this.#column;
    if (this.#pages[leaf]) return this.#pages[leaf];
    const chunk = this.#chunks[leaf]!;
    const from = { source, decoders, leaf: stored.leaves[leaf]!, codec: chunk.codec, blockBytes: sizes.blockBytes };
    const directory = new PageDirectory(from, chunk, this.#group.rowCount, sizes.largePageBytes);
    return (this.#pages[leaf] = { directory, large: new LargePages(from, chunk, directory, sizes.largePageBytes) });
  }

  #directory(leaf: number): PageDirectory {
    return this.#pagesOf(leaf).directory;
  }

  #readsWhole(chunk: Chunk, start: number, end: number): boolean {
    const { smallChunkBytes, scanPieceBytes } = this.#column.sizes;
    const { rowCount } = this.#group;
    if (chunk.uncompressedBytes > 2 * scanPieceBytes) return false;
    return (
      chunk.end - chunk.start <= smallChunkBytes ||
      end - start === rowCount ||
      (rowCount <= SINGLE_PAGE_ROWS && !chunk.offsetIndex)
    );
  }

  #walksInMemory(chunk: Chunk, start: number, end: number): boolean {
    const { source, sizes } = this.#column;
    const { rowCount } = this.#group;
    if (source.descriptor.kind !== 'blob' || chunk.offsetIndex || this.#readsWhole(chunk, start, end)) return false;
    const hasUsualPages = (chunk.uncompressedBytes * SINGLE_PAGE_ROWS) / rowCount < sizes.scanPieceBytes / 4;
    const isMuchOfIt = MAX_WALKED_SHARES * (end - start) >= rowCount;
    return hasUsualPages && isMuchOfIt && chunk.end - chunk.start <= 2 * sizes.partitionBytes;
  }

  #maxRows(totalBytes: number): number {
    const { rowBytes, stored } = this.#column;
    const expands = (chunk: Chunk, leaf: number) =>
      stored.leaves[leaf]!.physicalType === PHYSICAL.byteArray &&
      chunk.unencodedBytes === undefined &&
      chunk.encodings.some((encoding) => isDictionaryEncoding(encoding) || encoding === ENCODING.deltaByteArray);
    const assumed = this.#chunks.some(expands) ? (rowBytes ?? ASSUMED_DICTIONARY_ROW_BYTES) : 0;
    const expanded = Math.max(assumed, totalBytes / this.#group.rowCount);
    // Large rows that are stored large are bounded by their pages. Cutting those finer would decompress them again.
    const storedRowBytes = this.#chunks.reduce((sum, chunk) => sum + chunk.uncompressedBytes, 0) / this.#group.rowCount;
    if (expanded <= 2 * storedRowBytes) return MAX_PIECE_ROWS;
    return Math.min(MAX_PIECE_ROWS, Math.ceil(MAX_EXPANDED_PIECE_BYTES / expanded));
  }

  async #leafPages(
    read: ByteSource['read'],
    leaf: number,
    start: number,
    end: number,
    mayReadWhole: boolean,
    signal?: AbortSignal,
  ): Promise<LeafPages> {
    const chunk = this.#chunks[leaf]!;
    const readPages = async (range: ByteRange) => {
      const bytes = await read(range.start, range.end, signal);
      const pages = splitPages(bytes);
      await verifyChecksums(pages);
      return { bytes, pages };
    };
    if (mayReadWhole && this.#readsWhole(chunk, start, end)) {
      const { bytes, pages } = await readPages(chunk);
      return { codec: chunk.codec, firstRow: 0, data: bytes, pages };
    }
    const { directory, large } = this.#pagesOf(leaf);
    const sliced = await large.read(start, end, (slice) => slice.toPage(start), signal);
    if (sliced) return sliced;
    const located = (await directory.locate(start, end, signal)).pages;
    for (const { damage } of located) if (damage) throw damage;
    const first = located[0]!;
    const { bytes, pages } = await readPages({ start: first.start, end: located.at(-1)!.end });
    // Text outgrows its dictionary after a page or so, and the other pages do not need it.
    const needsDictionary = pages.some((page) => isDictionaryEncoding(page.header.encoding));
    const dictionary = needsDictionary ? await readPages({ start: chunk.start, end: directory.dataStart }) : undefined;
    return {
      codec: chunk.codec,
      firstRow: first.firstRow - Number(first.continuesRow),
      dictionary: dictionary?.bytes,
      data: bytes,
      pages: [...(dictionary?.pages ?? []), ...pages],
    };
  }

  async #decode(
    read: ByteSource['read'],
    start: number,
    end: number,
    mayReadWhole: boolean,
    signal?: AbortSignal,
    dictionaries = false,
  ): Promise<Piece> {
    const { decode, decodeInMilliseconds, field, stored } = this.#column;
    if (isFlatBytes(stored, field.type)) {
      const direct = await this.#pagesOf(0).large.read(start, end, (slice) => slice.toBytesColumn(field.type), signal);
      if (direct) return { start, data: direct, faults: [] };
    }
    const leaves = await Promise.all(
      this.#chunks.map((_, leaf) => this.#leafPages(read, leaf, start, end, mayReadWhole, signal)),
    );
    let data: Data;
    try {
      data = decode(leaves, start, end, dictionaries);
    } catch (error) {
      // The decoder cannot skip within DuckDB's delta-encoded pages. It can read them from their first row.
      const earlier = leaves.reduce((least, leaf) => Math.min(least, leaf.firstRow), start);
      if (!(error instanceof Damage && error.message.includes('cannot skip')) || earlier === start) throw error;
      data = (await this.#decode(read, earlier, end, mayReadWhole, signal)).data.slice(start - earlier, end - start);
    }
    const piece = { start, data, faults: [] };
    const rowBytes =
      data.dictionary && data.typeId !== field.typeId ? longestEntry(data) : data.byteLength / (end - start);
    this.#column.rowBytes = Math.max(rowBytes, (this.#column.rowBytes ?? 0) / 2);
    if (!decodeInMilliseconds) return piece;
    return markWrapped(field, piece, decodeInMilliseconds(leaves, start, end), (reason) => this.#describe(reason));
  }

  async #damaged(start: number, end: number, damage: Damage, signal?: AbortSignal): Promise<Piece> {
    const { pages } = await this.#directory(0).locate(start, end, signal);
    const page = pages.find((candidate) => candidate.damage) ?? pages[0]!;
    const which = this.#chunks.length === 1 ? `The page at byte ${formatCount(page.start)}` : 'A page';
    return damagedPiece(this.#column.field, start, end, this.#describe(`${which} cannot be read: ${damage.message}.`));
  }

  #describe(reason: string): string {
    const { source, field } = this.#column;
    return describeError({
      subject: source.name,
      place: `row group ${this.#group.index}, column ${field.name}`,
      reason,
    });
  }
}
