// Where an export goes: a file that the user picks or, where the browser has no picker, a download.
import type { Bytes } from '../lib/bytes/types';
import { AppError, errorDetails } from '../lib/errors';
import type { ExportFormat } from '../lib/export/types';
import { downloadBlob } from './download';

export const FORMATS: Record<ExportFormat, { label: string; mediaType: string }> = {
  parquet: { label: 'Parquet', mediaType: 'application/vnd.apache.parquet' },
  jsonl: { label: 'JSON Lines', mediaType: 'application/jsonl' },
  csv: { label: 'CSV', mediaType: 'text/csv' },
};

interface Destination {
  name: string;
  write(bytes: Bytes): void | Promise<void>;
  close(): void | Promise<void>;
  abort?(): Promise<void>;
}

/** The browser keeps blobs outside the page, and on disk when they are many. */
function downloadDestination(name: string, type: string): Destination {
  const parts: Blob[] = [];
  return {
    name,
    write: (bytes) => void parts.push(new Blob([bytes])),
    close: () => downloadBlob(name, new Blob(parts, { type })),
  };
}

async function fileDestination(name: string, handle: FileSystemFileHandle): Promise<Destination> {
  // Chromium reports some failures of the disk as an AbortError, which would pass for the user's Cancel.
  async function attempt<Result>(step: () => Promise<Result>): Promise<Result> {
    try {
      return await step();
    } catch (error) {
      const reason = `The browser could not write it: ${errorDetails(error).reason}`;
      throw new AppError({ subject: name, reason, advice: 'Check the free space, or choose another folder.' });
    }
  }
  const file = await attempt(() => handle.createWritable());
  // A real file has copied the bytes when it resolves. A polyfill's may keep them.
  const copies = Object.prototype.toString.call(file) === '[object FileSystemWritableFileStream]';
  return {
    name,
    write: (bytes) => attempt(() => file.write(copies ? bytes : bytes.slice())),
    close: () => attempt(() => file.close()),
    abort: () => file.abort(),
  };
}

type SavePicker = (options: object) => Promise<FileSystemFileHandle>;

export async function chooseDestination(baseName: string, format: ExportFormat): Promise<Destination> {
  const { label, mediaType } = FORMATS[format];
  const suggestedName = `${baseName.replace(/[\p{Cc}"*/:<>?\\|]+/gu, '-')}.${format}`;
  const types = [{ description: label, accept: { [mediaType]: [`.${format}`] } }];
  const { showSaveFilePicker } = window as { showSaveFilePicker?: SavePicker };
  const handle = await showSaveFilePicker?.({ suggestedName, types }).catch((error: Error) => {
    // A frame of another origin, such as a Space, has the function but may not use it.
    if (error.name !== 'SecurityError') throw error;
  });
  return handle ? fileDestination(handle.name || suggestedName, handle) : downloadDestination(suggestedName, mediaType);
}
