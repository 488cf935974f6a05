// Snappy and LZ4 only repeat the last 64 KiB of their output. With those and a few numbers, any block can be made again.
import { Declined, type LzState, type PageKernels } from '../../../../wasm/pages';
import { spareBuffers } from '../../../bytes/spare-buffers';
import { CODEC } from '../format';
import { READ_SIZES } from '../sizes';
import type { NextBlock, StoredPage } from './page-content';

const HISTORY_BYTES = 2 ** 16;
/** More than any element but a long literal takes, so that none is cut by the end of a read. */
const MARGIN_BYTES = 2 ** 7;
const HADOOP_HEADER_BYTES = 8;
const MAX_VARINT_BYTES = 5;

/** A block that leaves the cache gives its memory to a later one. */
export const blockSpares = spareBuffers(4, READ_SIZES.blockBytes + HISTORY_BYTES);

interface Checkpoint {
  /** In the file. */
  position: number;
  /** Where this run of elements ends. Hadoop frames a page in many. */
  runEnd: number;
  history: Uint8Array;
  state?: LzState;
}

export const isLz = (codec: number): boolean => [CODEC.snappy, CODEC.lz4, CODEC.lz4Raw].includes(codec);

/** Passes over what precedes a run's elements. */
async function startRun({ source, codec, end }: StoredPage, start: number, signal?: AbortSignal): Promise<Checkpoint> {
  const history = new Uint8Array();
  if (codec === CODEC.lz4Raw) return { position: start, runEnd: end, history };
  const head = await source.read(start, Math.min(end, start + HADOOP_HEADER_BYTES), signal);
  if (codec === CODEC.snappy) {
    const lengthBytes = 1 + head.subarray(0, MAX_VARINT_BYTES).findIndex((byte) => byte < 0x80);
    return { position: start + lengthBytes, runEnd: end, history };
  }
  const position = start + HADOOP_HEADER_BYTES;
  const runEnd = position > end ? Infinity : position + new DataView(head.buffer, head.byteOffset).getUint32(4);
  if (runEnd > end) throw new Declined();
  return { position, runEnd, history };
}

/** It throws `Declined` for damage, and for the rare writer that reaches further back. */
export function lzBlocks(page: StoredPage, kernels: PageKernels, blockBytes: number): NextBlock {
  let next: Checkpoint | undefined;
  let stored = { start: 0, bytes: new Uint8Array() };

  /** Text shrinks, so one read serves several blocks. */
  async function inputAt({ position, runEnd }: Checkpoint, signal?: AbortSignal): Promise<Uint8Array> {
    const leastEnd = Math.min(runEnd, position + blockBytes / 2 + MARGIN_BYTES);
    if (position < stored.start || leastEnd > stored.start + stored.bytes.length) {
      const readEnd = Math.min(page.end, position + 2 * blockBytes + MARGIN_BYTES);
      stored = { start: position, bytes: await page.source.read(position, readEnd, signal) };
    }
    return stored.bytes.subarray(position - stored.start, runEnd - stored.start);
  }

  function decode({ position, runEnd, history, state }: Checkpoint, input: Uint8Array) {
    const marginBytes = position + input.length < runEnd ? MARGIN_BYTES : 0;
    const format = page.codec === CODEC.snappy ? 'snappy' : 'lz4';
    const { output, consumedBytes, ...after } = kernels.resume(
      format,
      { input, marginBytes, history, state },
      blockBytes,
    );
    const checkpoint: Checkpoint = {
      position: position + consumedBytes,
      runEnd,
      history: output.slice(-HISTORY_BYTES),
      state: after.state,
    };
    const bytes = blockSpares.take(output.length - history.length);
    bytes.set(output.subarray(history.length));
    return { bytes, checkpoint };
  }

  return async (signal) => {
    const position = next?.position ?? page.start;
    if (position === page.end) return undefined;
    const from = next && position < next.runEnd ? next : await startRun(page, position, signal);
    const input = await inputAt(from, signal);
    const { bytes, checkpoint } = decode(from, input);
    const inputEnd = from.position + input.length;
    next = checkpoint;
    return {
      bytes,
      byteCount: bytes.length,
      // The same input makes the block end at the same place.
      reload: async (again) => decode(from, await page.source.read(from.position, inputEnd, again)).bytes,
    };
  };
}
