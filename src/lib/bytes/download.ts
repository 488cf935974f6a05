import { AppError } from '../errors';
import { formatBytes } from '../format';
import { bodyChunks } from './body';
import { explainNetworkError, responseError } from './http-errors';
import { request, type RequestOptions } from './request';
import type { Bytes, OpenSourceOptions } from './types';

/** Chunks are handed to the browser's blob store this often. It moves them to disk as memory runs short. */
const BLOB_PIECE_BYTES = 8 * 2 ** 20;

interface BodyOptions {
  subject: string;
  maxBytes?: number;
  onDownload?: OpenSourceOptions['onDownload'];
}

/** A whole response, with progress. */
export async function readBody(response: Response, { subject, maxBytes = Infinity, onDownload }: BodyOptions) {
  const declaredBytes = Number(response.headers.get('Content-Length')) || undefined;
  const pieces: Blob[] = [];
  let chunks: Bytes[] = [];
  let [loadedBytes, storedBytes] = [0, 0];
  for await (const chunk of bodyChunks(response)) {
    chunks.push(chunk);
    loadedBytes += chunk.length;
    if (loadedBytes > maxBytes) {
      const reason = `The file is larger than the limit of ${formatBytes(maxBytes)}.`;
      throw new AppError({ subject, reason, advice: 'Check that this is the file you meant.' });
    }
    if (loadedBytes - storedBytes >= BLOB_PIECE_BYTES) {
      pieces.push(new Blob(chunks));
      [chunks, storedBytes] = [[], loadedBytes];
    }
    // The declared length of a compressed response is less than what arrives.
    onDownload?.(loadedBytes, declaredBytes && declaredBytes >= loadedBytes ? declaredBytes : undefined);
  }
  return new Blob([...pieces, ...chunks]);
}

export async function download(url: string, options: RequestOptions & BodyOptions): Promise<Blob> {
  try {
    return await request(url, options, async (response) => {
      if (!response.ok) throw await responseError(response, url, options.subject);
      return readBody(response, options);
    });
  } catch (error) {
    throw await explainNetworkError(error, url, options.signal);
  }
}
