import { LRUCache } from 'lru-cache';
import { Declined } from '../../../../wasm/pages';
import type { ByteSource } from '../../../bytes/types';
import { formatBytes } from '../../../format';
import { Damage } from '../../damage';
import type { ByteRange } from '../../prefetch';
import { lastAtOrBelow } from '../../search';
import type { Decoders } from '../decoders';
import { decompress } from '../decompress';
import { CODEC } from '../format';
import { checkWholePage } from '../page-header';
import { blockSpares, isLz, lzBlocks } from './lz-blocks';
import { isStream, streamBlocks } from './stream-blocks';

/** For all of a worker's pages. Finding where rows end reads a little ahead of decoding them. */
const CACHED_BYTES = 2 ** 25;
/** A page that has been read from its start this often is being read out of order, and its blocks are kept as Blobs. */
const MAX_RESTARTS = 8;

/** The compressed part of a page. */
export interface StoredPage extends ByteRange {
  source: ByteSource;
  codec: number;
  /** Decompressed. */
  byteCount: number;
}

interface Block {
  byteCount: number;
  /** Absent where only reading from the start gives it again. */
  reload?: (signal?: AbortSignal) => Promise<Uint8Array>;
}

/** Gives a page's blocks in order, and then undefined. A read that fails leaves it where it was. */
export type NextBlock = (signal?: AbortSignal) => Promise<(Block & { bytes?: Uint8Array }) | undefined>;

/** Bytes of the content, from `start`. */
export interface Window {
  start: number;
  bytes: Uint8Array;
}

/** Stretches of the content, and where each goes. */
export interface Spans {
  starts: ArrayLike<number>;
  lengths: ArrayLike<number>;
  places: ArrayLike<number>;
}

const cached = new LRUCache<Block, Uint8Array>({
  maxSize: CACHED_BYTES,
  sizeCalculation: ({ length }) => length + 1,
  dispose: blockSpares.giveBack,
});

export const canStream = (codec: number): boolean => codec === CODEC.none || isLz(codec) || isStream(codec);

function plainBlocks({ source, start, end }: StoredPage, blockBytes: number): NextBlock {
  let position = start;
  return async () => {
    const [from, to] = [position, (position = Math.min(end, position + blockBytes))];
    return from === end ? undefined : { byteCount: to - from, reload: (signal) => source.read(from, to, signal) };
  };
}

/** A page's decompressed bytes, of which only a few blocks are ever in memory. One call may be under way at a time. */
export class PageContent {
  readonly #page: StoredPage;
  readonly #decoders: Decoders;
  readonly #blockBytes: number;
  #blocks: (Block & { start: number })[] = [];
  #next: NextBlock;
  #restarts = 0;
  #damage: Damage | undefined;
  #whole: Uint8Array | undefined;

  constructor(page: StoredPage, decoders: Decoders, blockBytes: number) {
    this.#page = page;
    this.#decoders = decoders;
    this.#blockBytes = blockBytes;
    this.#next = this.#open();
  }

  get byteCount(): number {
    return this.#page.byteCount;
  }

  /** The block that holds this byte. It is valid until the next wait. */
  async windowAt(offset: number, signal?: AbortSignal): Promise<Window> {
    if (offset >= this.byteCount) throw new Damage('a value runs past its end');
    if (this.#whole) return { start: 0, bytes: this.#whole };
    while (offset >= this.#end) {
      await this.#advance(signal);
      if (this.#whole) return { start: 0, bytes: this.#whole };
    }
    const block = this.#blocks[lastAtOrBelow(this.#blocks, offset, ({ start }) => start)]!;
    const bytes = cached.get(block) ?? (await block.reload?.(signal));
    if (bytes) {
      cached.set(block, bytes);
      return { start: block.start, bytes };
    }
    [this.#blocks, this.#next, this.#damage] = [[], this.#open(), undefined];
    this.#restarts++;
    return this.windowAt(offset, signal);
  }

  /** Spans in ascending order take one pass. */
  async gather({ starts, lengths, places }: Spans, target: Uint8Array, signal?: AbortSignal): Promise<void> {
    let window: Window = { start: 0, bytes: new Uint8Array() };
    for (let span = 0; span < starts.length; span++) {
      for (let done = 0; done < lengths[span]!;) {
        const offset = starts[span]! + done;
        const isHeld = offset >= window.start && offset < window.start + window.bytes.length;
        if (!isHeld) window = await this.windowAt(offset, signal);
        const part = window.bytes.subarray(offset - window.start, starts[span]! + lengths[span]! - window.start);
        target.set(part, places[span]! + done);
        done += part.length;
      }
    }
  }

  async read(start: number, end: number, signal?: AbortSignal): Promise<Uint8Array> {
    if (end > this.byteCount) throw new Damage('a value runs past its end');
    const bytes = new Uint8Array(end - start);
    await this.gather({ starts: [start], lengths: [bytes.length], places: [0] }, bytes, signal);
    return bytes;
  }

  get #end(): number {
    const last = this.#blocks.at(-1);
    return last ? last.start + last.byteCount : 0;
  }

  #open(): NextBlock {
    const [page, blockBytes] = [this.#page, this.#blockBytes];
    if (page.codec === CODEC.none) return plainBlocks(page, blockBytes);
    return isLz(page.codec) ? lzBlocks(page, this.#decoders.kernels, blockBytes) : streamBlocks(page, blockBytes);
  }

  async #advance(signal?: AbortSignal): Promise<void> {
    if (this.#damage) throw this.#damage;
    signal?.throwIfAborted();
    try {
      await this.#addBlock(signal).catch((error: unknown) => {
        if (error instanceof Declined) return this.#decodeWhole(signal);
        throw error;
      });
    } catch (error) {
      if (error instanceof Damage) this.#damage = error;
      throw error;
    }
  }

  async #addBlock(signal?: AbortSignal): Promise<void> {
    const wrongSize = () => new Damage(`it does not decompress to the ${formatBytes(this.byteCount)} that it declares`);
    const next = await this.#next(signal);
    const start = this.#end;
    if (!next || start + next.byteCount > this.byteCount) throw wrongSize();
    const { bytes, ...block } = { ...next, start };
    this.#blocks.push(block);
    if (bytes) cached.set(block, bytes);
    if (bytes && this.#restarts >= MAX_RESTARTS) block.reload = reloadFrom(new Blob([bytes as BlobPart]));
    // A codec's checksum follows its last block.
    if (this.#end === this.byteCount && (await this.#next(signal))?.byteCount) throw wrongSize();
  }

  /** parquet-wasm reads what the kernels decline, or says what is wrong with it. */
  async #decodeWhole(signal?: AbortSignal): Promise<void> {
    const { source, start, end, codec, byteCount } = this.#page;
    checkWholePage(byteCount);
    this.#whole = decompress(this.#decoders.wasm, codec, await source.read(start, end, signal), byteCount);
  }
}

/** Made out here, so that it holds nothing else. */
const reloadFrom = (blob: Blob) => async () => new Uint8Array(await blob.arrayBuffer());
