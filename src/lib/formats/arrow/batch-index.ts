import type { ByteSource } from '../../bytes/types';
import { formatCount } from '../../format';
import { Damage, keepDamage, parsing } from '../damage';
import { type BlockSizes, checkRowCount } from '../partition';
import { placeArrays } from './array-places';
import {
  batchHeader,
  dictionaryHeader,
  type Message,
  MESSAGE_TYPE,
  readFileFooter,
  readMessage,
  Truncated,
} from './messages';
import { type DecodedSchema, decodeSchema } from './schema';

/** A file's footer says where its messages are, so several are asked for at once. */
const MESSAGES_AT_ONCE = 16;

export interface BatchEntry extends BlockSizes {
  index: number;
  offset: number;
  /** How many of the layout's dictionary messages came before it. */
  dictionaryCount: number;
}

/** Cloneable. */
export interface ArrowLayout {
  batches: BatchEntry[];
  dictionaries: { id: number; isDelta: boolean; offset: number }[];
  compression: string | undefined;
  warnings: string[];
}

/** Neither a stream nor a file's footer has row counts, so each batch's header is read. */
export class BatchIndex {
  readonly decoded: DecodedSchema;
  readonly layout: ArrowLayout;
  readonly isFile: boolean;
  done: boolean;
  progress = 0;
  readonly #source: ByteSource;
  /** The messages not yet read. Of a stream, only the next is known. */
  #offsets: number[];

  private constructor(
    source: ByteSource,
    decoded: DecodedSchema,
    isFile: boolean,
    offsets: number[],
    layout?: ArrowLayout,
  ) {
    this.#source = source;
    this.decoded = decoded;
    this.isFile = isFile;
    this.#offsets = offsets;
    this.layout = layout ?? { batches: [], dictionaries: [], compression: undefined, warnings: [] };
    this.done = layout !== undefined || offsets.length === 0;
  }

  static async open(source: ByteSource, layout: ArrowLayout | undefined, signal?: AbortSignal): Promise<BatchIndex> {
    if (String.fromCharCode(...(await source.read(0, 6, signal))) === 'ARROW1') {
      const { schema, offsets } = await readFileFooter(source, signal);
      return new BatchIndex(
        source,
        parsing(() => decodeSchema(schema)),
        true,
        offsets,
        layout,
      );
    }
    const first = await readMessage(source, 0, signal);
    if (first?.type !== MESSAGE_TYPE.schema) throw new Damage('it does not start with a schema');
    return new BatchIndex(
      source,
      parsing(() => decodeSchema(first.header)),
      false,
      [first.end],
      layout,
    );
  }

  get rowCount(): number {
    const last = this.layout.batches.at(-1);
    return last ? last.rowStart + last.rowCount : 0;
  }

  /** Reads a few more headers. Damage is a warning, unless it leaves no rows at all. */
  async step(signal?: AbortSignal): Promise<void> {
    const pending = this.#offsets;
    const offsets = pending.slice(0, MESSAGES_AT_ONCE);
    const messages = await Promise.all(
      offsets.map((offset) => readMessage(this.#source, offset, signal).catch(keepDamage)),
    );
    // Another caller has taken this step meanwhile.
    if (pending !== this.#offsets || this.done) return;
    this.#offsets = pending.slice(offsets.length);
    for (const [at, message] of messages.entries()) {
      try {
        if (message instanceof Damage) throw message;
        if (message) this.#add(message, offsets[at]!);
        else if (this.isFile) throw new Damage('a batch is missing');
      } catch (error) {
        // Only a file's footer leads past a damaged header.
        if (!this.isFile) this.#offsets = [];
        const isLast = this.#offsets.length === 0 && at === messages.length - 1;
        if (!(error instanceof Damage) || (isLast && this.rowCount === 0)) throw error;
        const state = error instanceof Truncated ? 'truncated' : 'damaged';
        const lost = this.isFile ? "That batch's rows" : `The rows after the first ${formatCount(this.rowCount)}`;
        const place = `${this.#source.name}, byte ${formatCount(offsets[at]!)}`;
        this.layout.warnings.push(`${place}: This Arrow file is ${state}: ${error.message}. ${lost} are missing.`);
      }
    }
    this.done = this.#offsets.length === 0;
  }

  #add(message: Message, offset: number): void {
    const { batches, dictionaries } = this.layout;
    const header = batchHeader(message);
    if (message.type === MESSAGE_TYPE.dictionary) dictionaries.push({ ...dictionaryHeader(message), offset });
    else if (message.type !== MESSAGE_TYPE.batch) throw new Damage('a message is not a batch');
    else {
      const columnBytes = placeArrays(this.decoded.schema.fields, this.decoded.layouts, header).map(
        ({ buffer, bufferEnd }) =>
          header.buffers.slice(buffer, bufferEnd).reduce((sum, { start, end }) => sum + end - start, 0),
      );
      const sizes = { rowStart: this.rowCount, rowCount: header.rowCount, columnBytes, decodedBytes: 0 };
      checkRowCount(sizes.rowStart + sizes.rowCount);
      batches.push({ ...sizes, index: batches.length, offset, dictionaryCount: dictionaries.length });
      this.layout.compression ??= header.compression;
    }
    this.progress = message.end / this.#source.size;
    if (!this.isFile) this.#offsets = [message.end];
  }
}
