export type ExportFormat = 'parquet' | 'jsonl' | 'csv';

/** One finished Parquet file of a split that is being pushed. */
export interface Shard {
  blob: Blob;
  rowCount: number;
  /** The size of its rows in Arrow, which a dataset card reports as `num_bytes`. */
  arrowByteCount: number;
  /** The `datasets` features of its columns, as in the footer's `huggingface` key. */
  features: Record<string, unknown>;
}

