// `DecompressionStream` stops at the second member of a file, and tools such as pigz and bgzip write many.
import { Gunzip } from 'fflate';
import { createCRC32 } from 'hash-wasm';
import { errorDetails } from '../../../errors';
import { concatBytes } from '../../../bytes/concat';
import { damaged, type Unpacker } from './unpacker';

/** Deflate expands at most 1,032 times, so one slice gives at most 34 MB. */
const SLICE_BYTES = 32 * 1024;
/** A member ends with the CRC-32 and the length of its content. */
const TRAILER_BYTES = 8;
/** Enough to reach back from the end of a member's header, with its file name and extra field, to the trailer before. */
const RECENT_BYTES = 128 * 1024;

export async function gzipUnpacker(): Promise<Unpacker> {
  const crc = await createCRC32();
  let output: Uint8Array[] = [];
  let recent: Uint8Array = new Uint8Array(0);
  let recentEnd = 0;
  let contentBytes = 0;

  /** fflate leaves the trailer unchecked, and a flipped bit would pass as different text. */
  function checkTrailer(memberEnd: number): void {
    const start = recent.length - (recentEnd - memberEnd) - TRAILER_BYTES;
    const trailer = new DataView(recent.buffer, recent.byteOffset + Math.max(0, start));
    const matches =
      start >= 0 &&
      trailer.getUint32(0, true) === Number.parseInt(crc.digest(), 16) &&
      trailer.getUint32(4, true) === contentBytes % 2 ** 32;
    if (!matches) throw new Error('its checksum does not match');
    crc.init();
    contentBytes = 0;
  }

  const gunzip = new Gunzip((content) => {
    crc.update(content);
    contentBytes += content.length;
    output.push(content);
  });
  gunzip.onmember = checkTrailer;

  return function* (stored, isLast) {
    recent = concatBytes([recent.subarray(-RECENT_BYTES), stored]);
    recentEnd += stored.length;
    for (let start = 0; start < stored.length; start += SLICE_BYTES) {
      const final = isLast && start + SLICE_BYTES >= stored.length;
      output = [];
      try {
        gunzip.push(stored.subarray(start, start + SLICE_BYTES), final);
        if (final) checkTrailer(recentEnd);
      } catch (error) {
        throw damaged('gzip', errorDetails(error).reason);
      }
      yield* output;
    }
  };
}
