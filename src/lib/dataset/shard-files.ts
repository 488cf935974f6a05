import { openSource } from '../bytes/open';
import type { ByteSource, OpenSourceOptions } from '../bytes/types';
import { PromiseCache } from '../cache';
import { AppError, errorDetails, isAbort } from '../errors';
import { type OpenedFile, openFile } from '../formats/open';
import type { TableDescriptor, TableFile } from '../table/types';
import type { ShardLayout } from './layout';

/** Each holds a footer or an index. The others are opened again when they are read. */
const OPEN_FILES = 32;

export interface OpenShard extends OpenedFile {
  byteCount: number;
}

/** A file whose bytes arrived, and are not a table. Unlike a failed request, trying again cannot help. */
export class Unreadable extends AppError {}

/** Opens a table's files on demand, and keeps the most recently used. */
export class ShardFiles {
  /** An opened file's source is replaced by one that pins its version, or holds its download. */
  readonly files: TableFile[];
  readonly #descriptor: TableDescriptor;
  readonly #cache = new PromiseCache<OpenShard>(OPEN_FILES);

  constructor(descriptor: TableDescriptor) {
    this.files = [...descriptor.files];
    this.#descriptor = descriptor;
  }

  async open(at: number, known: ShardLayout | undefined, options: OpenSourceOptions): Promise<OpenShard> {
    try {
      return await this.#cache.get(String(at), () => this.#openAnew(at, known, options));
    } catch (error) {
      if (!isAbort(error) || options.signal?.aborted) throw error;
      // Another caller began to open it, and was cancelled.
      return this.open(at, known, options);
    }
  }

  async #openAnew(at: number, known: ShardLayout | undefined, options: OpenSourceOptions): Promise<OpenShard> {
    const file = this.files[at]!;
    const source = await openSource(file.source, options);
    let readFailed = false;
    const watched: ByteSource = {
      name: source.name,
      size: source.size,
      get descriptor() {
        return source.descriptor;
      },
      read: (start, end, signal) =>
        source.read(start, end, signal).catch((error: unknown) => {
          readFailed = true;
          throw error;
        }),
    };
    try {
      const { readOptions } = this.#descriptor;
      const opened = await openFile(watched, {
        readOptions,
        format: known?.format,
        layout: known?.layout,
        signal: options.signal,
      });
      this.files[at] = { ...file, source: source.descriptor };
      return { ...opened, byteCount: source.size };
    } catch (error) {
      if (readFailed || !(error instanceof AppError)) throw error;
      throw new Unreadable(errorDetails(error, { subject: source.name }));
    }
  }
}
