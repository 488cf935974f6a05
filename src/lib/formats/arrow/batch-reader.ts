import { type DataType, Field, Vector } from 'apache-arrow';
import type { ByteSource } from '../../bytes/types';
import { describeError } from '../../errors';
import { copyRuns } from '../../table/copy-runs';
import { Damage, keepDamage, parsing } from '../damage';
import { damagedPiece, joinPieces, type Piece } from '../pieces';
import { type ArrayPlace, placeArrays } from './array-places';
import type { BatchEntry, BatchIndex } from './batch-index';
import { BufferReader } from './buffers';
import { type BatchHeader, batchHeader, readMessage } from './messages';
import { type ArraySource, readArray, ValueTooLong } from './read-array';

const CACHED_DICTIONARIES = 64;

/** Reads rows of one record batch. They count from its start. */
export type ReadColumn = (position: number, start: number, end: number) => Promise<Piece>;

export class BatchReader {
  readonly #source: ByteSource;
  readonly #index: BatchIndex;
  readonly #buffers: BufferReader;
  /** By the offset of the latest message that went into each. */
  readonly #dictionaries = new Map<number, Vector>();

  constructor(source: ByteSource, index: BatchIndex) {
    this.#source = source;
    this.#index = index;
    this.#buffers = new BufferReader(source);
  }

  async open(entry: BatchEntry, signal?: AbortSignal): Promise<ReadColumn> {
    const { fields } = this.#index.decoded.schema;
    const { source, places } = await this.#arrays(entry.offset, fields, entry.dictionaryCount, signal);
    const read: ReadColumn = async (position, start, end) => {
      const field = fields[position]!;
      const data = await readArray(source, places[position]!, start, end).catch(keepDamage);
      if (!(data instanceof Damage)) return { start, data, faults: [] };
      if (data instanceof ValueTooLong && end - start > 1) {
        const middle = Math.floor((start + end) / 2);
        return joinPieces(field, [await read(position, start, middle), await read(position, middle, end)]);
      }
      const place = `batch ${entry.index}, column ${field.name}`;
      return damagedPiece(
        field,
        start,
        end,
        describeError({ subject: this.#source.name, place, reason: `These rows cannot be read: ${data.message}.` }),
      );
    };
    return read;
  }

  async #arrays(offset: number, fields: Field[], dictionaryCount: number, signal?: AbortSignal) {
    const header: BatchHeader = batchHeader(await readMessage(this.#source, offset, signal));
    const places: ArrayPlace[] = parsing(() => placeArrays(fields, this.#index.decoded.layouts, header));
    const source: ArraySource = {
      isVersion5: header.isVersion5,
      bytes: (buffer, start, end) => this.#buffers.read(header, buffer, start, end, signal),
      dictionary: (id) => this.#dictionary(id, dictionaryCount, signal),
    };
    return { source, places };
  }

  /** As it stood after the first `count` dictionary messages: the last full one, and the deltas since. */
  async #dictionary(id: number, count: number, signal?: AbortSignal): Promise<Vector> {
    const all = this.#index.layout.dictionaries
      .slice(0, count)
      .map((message, at) => ({ ...message, at }))
      .filter((message) => message.id === id);
    const messages = all.slice(
      Math.max(
        0,
        all.findLastIndex((message) => !message.isDelta),
      ),
    );
    const last = messages.at(-1);
    if (!last) throw new Damage('a dictionary is missing');
    if (this.#dictionaries.has(last.offset)) return this.#dictionaries.get(last.offset)!;

    const type = this.#index.decoded.schema.dictionaries.get(id) as DataType;
    const parts = [];
    for (const { offset, at } of messages) {
      // In a file, a dictionary of dictionaries may come before those that it uses.
      const { source, places } = await this.#arrays(
        offset,
        [new Field('', type)],
        this.#index.isFile ? count : at,
        signal,
      );
      const data = await readArray(source, places[0]!, 0, places[0]!.length);
      parts.push({ data, runs: [0, data.length] });
    }
    const dictionary = new Vector([parts.length === 1 ? parts[0]!.data : copyRuns(type, parts)]);
    if (this.#dictionaries.size >= CACHED_DICTIONARIES)
      this.#dictionaries.delete(this.#dictionaries.keys().next().value!);
    this.#dictionaries.set(last.offset, dictionary);
    return dictionary;
  }
}
