import type { ByteSource } from '../../bytes/types';
import { formatBytes } from '../../format';
import { Damage } from '../damage';
import { CODEC } from '../parquet/format';
import { MAX_PAGE_BYTES } from '../parquet/page-header';
import type { ByteRange } from '../prefetch';
import type { BatchHeader } from './messages';

/** A compressed buffer starts with its full length, or with -1 if compressing it did not pay. */
const LENGTH_BYTES = 8;
/** A compressed buffer can only be read whole, so the latest ones are kept for the rows that follow. */
const CACHE_BYTES = 2 ** 27;

/** Reads parts of a file's buffers. An uncompressed one is read by range, however large its batch. */
export class BufferReader {
  readonly #source: ByteSource;
  readonly #cache = new Map<number, Uint8Array>();
  #cachedBytes = 0;

  constructor(source: ByteSource) {
    this.#source = source;
  }

  /** The bytes `[start, end)` of a buffer, or all from `start`. */
  async read(
    header: BatchHeader,
    index: number,
    start: number,
    end: number | undefined,
    signal?: AbortSignal,
  ): Promise<Uint8Array> {
    const buffer = header.buffers[index];
    if (!buffer) throw new Damage('a buffer is missing');
    if (start === end) return new Uint8Array(0);
    const whole =
      header.compression && buffer.end > buffer.start ? await this.#decompressed(buffer, header, signal) : undefined;
    const length = whole?.length ?? buffer.end - buffer.start;
    end ??= length;
    if (!(start >= 0 && start <= end && end <= length)) throw new Damage('an offset points outside its buffer');
    return whole?.subarray(start, end) ?? this.#source.read(buffer.start + start, buffer.start + end, signal);
  }

  async #decompressed(buffer: ByteRange, { compression }: BatchHeader, signal?: AbortSignal): Promise<Uint8Array> {
    const cached = this.#cache.get(buffer.start);
    if (cached) return cached;
    const stored = await this.#source.read(buffer.start, buffer.end, signal);
    if (stored.length < LENGTH_BYTES) throw new Damage('a compressed buffer is cut short');
    const length = Number(new DataView(stored.buffer, stored.byteOffset).getBigInt64(0, true));
    if (length === -1) return stored.subarray(LENGTH_BYTES);
    if (length < 0 || length > MAX_PAGE_BYTES) {
      throw new Damage(
        `a compressed buffer holds ${formatBytes(length)}, and the limit is ${formatBytes(MAX_PAGE_BYTES)}`,
      );
    }
    // Parquet's older LZ4 codec also reads LZ4 frames, which is what Arrow writes.
    const [{ loadParquetDecoder }, { decompress }] = await Promise.all([
      import('../../../wasm/parquet-decoder'),
      import('../parquet/decompress'),
    ]);
    const codec = compression === 'zstd' ? CODEC.zstd : CODEC.lz4;
    const bytes = decompress(await loadParquetDecoder(), codec, stored.subarray(LENGTH_BYTES), length);

    for (const [start, old] of this.#cache) {
      if (this.#cachedBytes <= CACHE_BYTES) break;
      this.#cache.delete(start);
      this.#cachedBytes -= old.length;
    }
    this.#cachedBytes += bytes.length - (this.#cache.get(buffer.start)?.length ?? 0);
    this.#cache.set(buffer.start, bytes);
    return bytes;
  }
}
