import type { Schema } from 'apache-arrow';
import { AppError } from '../../errors';
import type { ColumnStatistics } from '../../table/types';
import { Damage } from '../damage';
import type { BlockSizes } from '../partition';
import type { PrefetchingSource } from '../prefetch';
import { ChunkReader, type FileColumn } from './chunk-reader';
import { columnDecoder } from './column-decoder';
import type { Decoders } from './decoders';
import { type Chunk, decodedBytes, type Footer, parseChunks, type RowGroup } from './footer';
import { inMilliseconds } from './int96';
import { hasInt96 } from './schema';
import type { ReadSizes } from './sizes';
import { chunkStatistics } from './statistics';

/** The most recently read row groups keep their page directories. A huge row group is one of few, so it stays. */
const CACHED_ROW_GROUPS = 64;

export function footerError(subject: string, error: unknown): unknown {
  if (error instanceof AppError) return new AppError({ subject, ...error.details });
  if (!(error instanceof Damage)) return error;
  return new AppError({
    subject,
    place: 'footer',
    reason: `This Parquet file is damaged: ${error.message}.`,
    advice: 'Download or write it again.',
    code: 'damaged',
  });
}

/** An open Parquet file. Row groups and columns are looked into when they are first read. */
export class ParquetFile {
  readonly source: PrefetchingSource;
  readonly footer: Footer;
  readonly schema: Schema;
  readonly sizes: ReadSizes;
  readonly #decoders: Decoders;
  readonly #columns: FileColumn[] = [];
  readonly #groups = new Map<RowGroup, { chunks: Chunk[]; readers: ChunkReader[] }>();

  constructor(source: PrefetchingSource, footer: Footer, schema: Schema, decoders: Decoders, sizes: ReadSizes) {
    this.source = source;
    this.footer = footer;
    this.schema = schema;
    this.#decoders = decoders;
    this.sizes = sizes;
  }

  /** By leaf. */
  chunks(group: RowGroup): Chunk[] {
    try {
      return this.#groups.get(group)?.chunks ?? parseChunks(group, this.footer, this.source);
    } catch (error) {
      throw footerError(this.source.name, error);
    }
  }

  reader(group: RowGroup, position: number): ChunkReader {
    const { chunks, readers } = this.#open(group);
    return (readers[position] ??= new ChunkReader(this.#column(position), group, chunks));
  }

  blockSizes(group: RowGroup): BlockSizes {
    const chunks = this.chunks(group);
    const columnBytes = this.footer.columns.map(({ leaves }) =>
      leaves.reduce((sum, { index }) => sum + chunks[index]!.end - chunks[index]!.start, 0),
    );
    return { ...group, columnBytes, decodedBytes: chunks.reduce((sum, chunk) => sum + decodedBytes(chunk), 0) };
  }

  /** Of the top-level columns that are not nested. */
  statistics(group: RowGroup): Map<string, ColumnStatistics> {
    const { chunks } = this.#open(group);
    const statistics = new Map<string, ColumnStatistics>();
    for (const [position, { elements, leaves }] of this.footer.columns.entries()) {
      const [leaf, field] = [leaves[0]!, this.schema.fields[position]!];
      if (elements.length > 1 || leaf.maxRepetition > 0) continue;
      const typeOrdered = this.footer.typeOrdered[leaf.index] ?? false;
      statistics.set(field.name, chunkStatistics(field, leaf, chunks[leaf.index]!, typeOrdered, group.rowCount));
    }
    return statistics;
  }

  #open(group: RowGroup): { chunks: Chunk[]; readers: ChunkReader[] } {
    const open = this.#groups.get(group) ?? { chunks: this.chunks(group), readers: [] };
    this.#groups.delete(group);
    this.#groups.set(group, open);
    if (this.#groups.size > CACHED_ROW_GROUPS) this.#groups.delete(this.#groups.keys().next().value!);
    return open;
  }

  #column(position: number): FileColumn {
    const [stored, field, decoders] = [this.footer.columns[position]!, this.schema.fields[position]!, this.#decoders];
    return (this.#columns[position] ??= {
      source: this.source,
      decoders,
      sizes: this.sizes,
      stored,
      field,
      decode: columnDecoder(decoders, stored, field),
      decodeInMilliseconds: hasInt96(stored) ? columnDecoder(decoders, stored, inMilliseconds(field)) : undefined,
    });
  }
}
