import type { RecordBatch, Schema } from 'apache-arrow';
import type { SourceDescriptor } from '../bytes/types';
import type { ReadOptions } from '../recipe/read-options';
import type { ReadNotice } from './notice';

/**
 * Every format and every set of shards is a `Table`. Row ids count from 0 in file order, and never change.
 *
 * A table opens as soon as it can give its first rows. `index` then finds the rest: it may raise the row count, add
 * columns and widen types. `scan` and `describe` are for a table whose index is complete.
 */
export interface Table {
  status(): TableStatus;
  /** Resolves once `status().complete`. It yields often, so that `take` stays quick meanwhile. */
  index(options?: IndexOptions): Promise<void>;
  /** The rows with these ids, in the order given. Each is below the current row count. */
  take(rowIds: readonly number[], options?: ReadRowsOptions): Promise<RowBatch>;
  /** They cover every row once, in order. Each is up to about `PARTITION_BYTES` where the format allows. */
  partitions(): Partition[];
  /**
   * While it is being indexed: the first partitions, as they will be. A table that is opened from `describe` can scan
   * them, with the types so far.
   */
  settledPartitions?(): Partition[];
  /** A partition's rows in order, a few megabytes at a time. */
  scan(partition: Partition, options?: ScanOptions): AsyncIterable<ScanBatch>;
  /** Lets another worker open this table without indexing it again. */
  describe(): TableDescriptor;
  /** For the details panel. */
  details(signal?: AbortSignal): Promise<DetailSection[]>;
}

/** Small enough that results arrive steadily and workers finish together; large enough to hide a job's overhead. */
export const PARTITION_BYTES = 16 * 2 ** 20;

export interface TableStatus {
  /**
   * Column names are unique. A field whose `ARROW:extension:name` is `arrow.json` holds JSON text, and the schema's
   * `huggingface` key holds the `datasets` features.
   */
  schema: Schema;
  rowCount: number;
  /** Whether the row count and the schema are final. */
  complete: boolean;
  /** How much of the indexing is done, from 0 to 1. */
  progress: number;
  /** The stored bytes of an average row of the file that is being indexed. Partitions say more, once there are some. */
  rowBytes?: number;
  warnings: string[];
  notices?: ReadNotice[];
  /** The options in force, guessed or given, among those that apply to this format. */
  readOptions: ReadOptions;
}

export interface IndexOptions {
  signal?: AbortSignal;
  /** Called whenever `status()` has changed. */
  onProgress?: () => void;
}

export interface ReadRowsOptions {
  /** Top-level columns, in the order wanted. All of them by default. */
  columns?: readonly string[];
  signal?: AbortSignal;
}

export interface ScanOptions extends ReadRowsOptions {
  /** Returns true if no row with these statistics is wanted. Those rows may then be left out of the scan. */
  skip?: (statistics: ReadonlyMap<string, ColumnStatistics>) => boolean;
  /** The caller is done with each batch when it asks for the next, so the batch's memory may be used again. */
  transient?: boolean;
  /** A column of few different strings may come as a dictionary array, although its field says `string`. */
  dictionaries?: boolean;
}

/** The most entries of a dictionary that a scan keeps as one. DuckDB gains nothing from a larger one. */
export const MAX_KEPT_DICTIONARY = 1000;

/** Bounds that are safe to rely on: every value other than null and NaN lies within them. */
export interface ColumnStatistics {
  min?: bigint | number | string;
  max?: bigint | number | string;
  nullCount?: number;
  rowCount: number;
}

export interface RowBatch {
  batch: RecordBatch;
  faults: RowFault[];
}

/** Consecutive rows, from the one with id `rowStart`. */
export interface ScanBatch extends RowBatch {
  rowStart: number;
}

/** A row, or one of its cells, that could not be read. It keeps its place and holds nulls. */
export interface RowFault {
  /** The row's position in the batch. */
  index: number;
  column?: string;
  /** Names the file, the place and the cause. */
  message: string;
}

/** Cloneable. */
export interface Partition {
  rowStart: number;
  rowEnd: number;
  /** The stored bytes that a scan of every column reads. */
  byteCount: number;
  /** About what one of its larger rows holds once decoded, where the format says. */
  rowBytes?: number;
  /** Its rows are so large that they lie in one page with its neighbours', which every worker would have to stream. */
  sharesPages?: boolean;
  /** The stored bytes by column, where the format can read columns apart. */
  columnByteCounts?: Map<string, number>;
  /** Whatever the format needs to find these rows. */
  locator?: unknown;
  /** After steps: equal for partitions that hold the same cells, whichever table they are of. */
  key?: string;
}

/** Cloneable. */
export interface TableDescriptor {
  files: TableFile[];
  readOptions: ReadOptions;
  /** What indexing found, in a shape that only the table's own code reads. Absent before that. */
  layout?: unknown;
  /** What steps make of these files, which must be indexed. `sourceKey` names the table without them. */
  stepped?: { sourceKey: string; operations: Operation[] };
}

/** Every step comes down to these. Each makes a table from the one before. Cloneable. */
export type Operation =
  /** Rewrites columns as they are read, and keeps the row ids. `mapper` is one of `lib/steps/mappers.ts`. */
  | { kind: 'map'; mapper: string; options: unknown; effect?: MapEffect }
  /** Row `i` is the input's row `rowIds[i]`. Scans are quick only if the ids ascend, or the rows were `dealt`. */
  | { kind: 'select'; rowIds: Uint32Array; dealt?: DealtRows }
  /**
   * Another table's rows, from `rowStart`, which is the input's row count. Columns are matched by name. `prefix` goes
   * before the paths of its files, so that they differ from the input's.
   */
  | ({ kind: 'append'; rowStart: number; prefix: string } & TableRef);

/**
 * What a map does, from which its partitions get their keys: a rule that reads one row at a time, spelled out, or the
 * ids of the only rows that change, ascending, each with its change.
 */
export type MapEffect = string | [rowId: number, change: string][];

/** A copy of a table's rows, sorted into the partitions of another order: see `lib/steps/tables/dealt.ts`. */
export interface DealtRows {
  partitionRows: number;
  /** One for each of the input's partitions. Its piece for partition `i` is the bytes `[starts[i], starts[i + 1])`. */
  hands: { source: SourceDescriptor; starts: number[] }[];
  /** Each `index` is a row's new id. */
  faults: RowFault[];
}

/** Names a table to any worker. Equal keys mean the same rows and columns. */
export interface TableRef {
  key: string;
  descriptor: TableDescriptor;
}

export interface TableFile {
  /** Relative to the dataset's root, with forward slashes. */
  path: string;
  source: SourceDescriptor;
  /** Columns that its folders' names give all its rows. */
  constants?: FileConstant[];
  /** By column, `datasets` features with label names, for columns that have none of their own. */
  features?: Record<string, unknown>;
  /** The images or sounds that its `file_name` columns may name, and those of them that it is `expected` to. */
  media?: { kind: 'image' | 'audio'; files: TableFile[]; expected: TableFile[] };
}

export interface FileConstant {
  name: string;
  value: string | null;
  isInteger: boolean;
}

export interface DetailSection {
  title: string;
  header: string[];
  rows: string[][];
}
