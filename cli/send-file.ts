import type { Stats } from 'node:fs';
import { type FileHandle, open, realpath } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { spareBuffers } from '../src/lib/bytes/spare-buffers';
import type { DiskPath } from './local-files';
import type { JoinedFiles } from './small-files';

const CHUNK_BYTES = 2 ** 20;
/** One for each connection that a browser opens. */
const spares = spareBuffers(6, CHUNK_BYTES);

/** The half-open range that a header asks for; undefined for the whole file, as for any form but a single range. */
function parseRange(header: string | undefined, size: number): { start: number; end: number } | undefined {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/.exec(header ?? '') ?? [];
  if (first) return { start: Number(first), end: last ? Math.min(size, Number(last) + 1) : size };
  return last ? { start: Math.max(0, size - Number(last)), end: size } : undefined;
}

export const versionOf = ({ size, mtimeMs }: Stats): string => `"${size}-${mtimeMs}"`;

/** A stream makes a new buffer for each chunk, which takes longer than sending it, on cores that the page needs. */
async function writeRange(file: FileHandle, start: number, end: number, response: ServerResponse): Promise<void> {
  const buffer = spares.take(Math.min(CHUNK_BYTES, end - start));
  for (let position = start; position < end;) {
    const { bytesRead } = await file.read(buffer, 0, Math.min(buffer.length, end - position), position);
    if (bytesRead === 0) throw new Error('The file has become shorter.');
    await write(response, buffer.subarray(0, bytesRead));
    position += bytesRead;
  }
  spares.giveBack(buffer);
}

/** Resolves when the bytes have left. Node calls nothing back for a response that closes before that. */
function write(response: ServerResponse, bytes: Uint8Array): Promise<void> {
  return new Promise((resolve, reject) => {
    const fail = () => reject(new Error('The connection has closed.'));
    response.once('close', fail).write(bytes, (error) => {
      response.off('close', fail);
      if (error) fail();
      else resolve();
    });
  });
}

/** Sends a file, or the range asked for. Returns false if there is none, or a link has taken its real path. */
export async function sendFile(
  request: IncomingMessage,
  response: ServerResponse,
  realPath: DiskPath,
): Promise<boolean> {
  const now = await realpath(realPath, 'buffer').catch(() => undefined);
  if (!now?.equals(Buffer.from(realPath))) return false;
  const file = await open(realPath);
  try {
    const info = await file.stat();
    if (!info.isFile()) return false;
    const range = parseRange(request.headers.range, info.size);
    const { start, end } = range ?? { start: 0, end: info.size };
    response.setHeader('Accept-Ranges', 'bytes');
    response.setHeader('ETag', versionOf(info));
    if (range && start >= end) {
      response.writeHead(416, { 'Content-Range': `bytes */${info.size}` }).end();
      return true;
    }
    if (range) response.setHeader('Content-Range', `bytes ${start}-${end - 1}/${info.size}`);
    response.writeHead(range ? 206 : 200, { 'Content-Length': end - start });
    if (request.method !== 'HEAD') await writeRange(file, start, end, response);
    response.end();
    return true;
  } finally {
    await file.close();
  }
}

/** Sends a range of the joined files. If one has changed, so has the tag, and the page then refuses the bytes. */
export function sendJoined(request: IncomingMessage, response: ServerResponse, joined: JoinedFiles): void {
  const range = parseRange(request.headers.range, joined.size);
  if (!range || range.start >= range.end)
    return void response.writeHead(416, { 'Content-Range': `bytes */${joined.size}` }).end();
  const bytes = joined.read(range.start, range.end);
  response.writeHead(206, {
    'Content-Type': 'application/octet-stream',
    'Content-Range': `bytes ${range.start}-${range.end - 1}/${joined.size}`,
    ETag: bytes ? joined.version : '"changed"',
  });
  response.end(bytes ?? Buffer.alloc(range.end - range.start));
}
