import { Reader, ZipReader } from '@zip.js/zip.js/lib/zip-core-custom.js';
import type { ByteSource } from '../../bytes/types';
import { AppError, errorDetails, isAbort } from '../../errors';

export interface ZipEntry {
  name: string;
  /** Where its local header starts. */
  byteOffset: number;
  storedBytes: number;
  inflatedBytes: number;
  method: number;
  crc32: number;
  encrypted: boolean;
}

class SourceReader extends Reader<ByteSource> {
  readonly #read: (start: number, end: number) => Promise<Uint8Array>;

  constructor(source: ByteSource, signal?: AbortSignal) {
    super(source);
    this.size = source.size;
    this.#read = (start, end) => source.read(start, end, signal);
  }

  override readUint8Array(start: number, length: number): Promise<Uint8Array> {
    return this.#read(start, start + length);
  }
}

/**
 * The entries of the central directory by name. Inspect appends a new entry instead of replacing one, so the last of a
 * name wins, and bytes that the directory does not point to are dead.
 */
export async function readZipDirectory(source: ByteSource, signal?: AbortSignal): Promise<Map<string, ZipEntry>> {
  const entries = new Map<string, ZipEntry>();
  try {
    const zip = new ZipReader(new SourceReader(source, signal), { filenameValidation: 'tolerant' });
    for await (const entry of zip.getEntriesGenerator()) {
      if (entry.directory) continue;
      entries.set(entry.filename, {
        name: entry.filename,
        byteOffset: entry.offset,
        storedBytes: entry.compressedSize,
        inflatedBytes: entry.uncompressedSize,
        method: entry.compressionMethod,
        crc32: entry.signature ?? 0,
        encrypted: entry.encrypted,
      });
    }
  } catch (error) {
    if (error instanceof AppError || isAbort(error)) throw error;
    throw new AppError({
      subject: source.name,
      reason: `The log was cut off mid-write, or its end is damaged (${errorDetails(error).reason.toLowerCase()}).`,
      advice: 'Copy or download it again. If the eval is still running, open it after its next flush.',
    });
  }
  return entries;
}
