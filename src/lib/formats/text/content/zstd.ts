// fzstd decodes all that it is given at once, and checks no checksum. So we walk the frames (RFC 8878) ourselves,
// and hand it one block at a time.
import { Decompress } from 'fzstd';
import { createXXHash64 } from 'hash-wasm';
import { AppError, errorDetails } from '../../../errors';
import { formatBytes } from '../../../format';
import { concatBytes } from '../../../bytes/concat';
import { damaged, UNREADABLE, type Unpacker } from './unpacker';

/** What the `zstd` command itself allows unless told otherwise. */
const MAX_ZSTD_WINDOW_BYTES = 2 ** 27;
const FRAME_MAGIC = 0xfd2fb528;
const SKIPPABLE_MAGIC = 0x184d2a50;
const BLOCK_HEADER_BYTES = 3;
const RLE_BLOCK = 1;

const littleEndian = (bytes: Uint8Array): number => bytes.reduceRight((sum, byte) => sum * 256 + byte, 0);
const isSkippable = (magic: number): boolean => magic >>> 4 === SKIPPABLE_MAGIC >>> 4;

export function isZstd(head: Uint8Array): boolean {
  const magic = littleEndian(head.subarray(0, 4));
  return magic === FRAME_MAGIC || isSkippable(magic);
}

/** Yields content, or undefined to ask for more input. */
type Walk<Result = void> = Generator<Uint8Array | undefined, Result>;

export async function zstdUnpacker(): Promise<Unpacker> {
  const hash = await createXXHash64();
  let input: Uint8Array = new Uint8Array(0);
  let betweenFrames = true;

  function* take(byteCount: number): Walk<Uint8Array> {
    while (input.length < byteCount) yield;
    const taken = input.subarray(0, byteCount);
    input = input.subarray(byteCount);
    return taken;
  }

  function* frame(magic: Uint8Array): Walk {
    const descriptor = yield* take(1);
    const flags = descriptor[0]!;
    const [singleSegment, hasChecksum] = [(flags >> 5) & 1, (flags >> 2) & 1];
    const windowByte = yield* take(1 - singleSegment);
    const dictionary = yield* take([0, 1, 2, 4][flags & 3]!);
    const contentSize = yield* take([singleSegment, 2, 4, 8][flags >> 6]!);
    if (littleEndian(dictionary) !== 0) refuse('This zstd file needs the dictionary that it was made with.');
    const windowBytes = singleSegment
      ? littleEndian(contentSize)
      : 2 ** (10 + (windowByte[0]! >> 3)) * (1 + (windowByte[0]! & 7) / 8);
    if (windowBytes > MAX_ZSTD_WINDOW_BYTES) {
      refuse(`This zstd file needs a window of ${formatBytes(windowBytes)}, and the limit is 128 MiB.`);
    }

    const output: Uint8Array[] = [];
    const decoder = new Decompress((content) => output.push(content));
    let pending = [magic, descriptor, windowByte, dictionary, contentSize];
    hash.init();
    for (let last = false; !last; pending = []) {
      const header = yield* take(BLOCK_HEADER_BYTES);
      const bits = littleEndian(header);
      last = (bits & 1) === 1;
      const body = yield* take(((bits >> 1) & 3) === RLE_BLOCK ? 1 : bits >> 3);
      const checksum = yield* take(last && hasChecksum ? 4 : 0);
      decoder.push(concatBytes([...pending, header, body, checksum]), last);
      for (const content of output) hash.update(content);
      if (checksum.length > 0 && littleEndian(checksum) !== Number.parseInt(hash.digest().slice(8), 16)) {
        throw new Error('its checksum does not match');
      }
      yield* output.splice(0);
    }
  }

  function* frames(): Walk {
    for (;;) {
      betweenFrames = true;
      const magic = yield* take(4);
      betweenFrames = false;
      if (littleEndian(magic) === FRAME_MAGIC) yield* frame(magic);
      else if (isSkippable(littleEndian(magic))) yield* take(littleEndian(yield* take(4)));
      else throw new Error('something else follows a frame');
    }
  }

  const walk = frames();
  return function* (stored, isLast) {
    input = concatBytes([input, stored]);
    try {
      for (let step = walk.next(); step.value; step = walk.next()) yield step.value;
    } catch (error) {
      throw error instanceof AppError ? error : damaged('zstd', errorDetails(error).reason);
    }
    if (isLast && !(betweenFrames && input.length === 0)) throw damaged('zstd', 'it ends inside a frame');
  };
}

function refuse(reason: string): never {
  throw new AppError({ reason, advice: 'Decompress it first.', code: UNREADABLE });
}
