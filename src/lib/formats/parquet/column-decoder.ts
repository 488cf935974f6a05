import { type Data, type Field, Struct } from 'apache-arrow';
import { createCRC32, type IHasher } from 'hash-wasm';
import type { ParquetDecoder } from '../../../wasm/parquet-decoder';
import { copyArray } from '../arrow/c-data';
import { Damage, parsing } from '../damage';
import type { StoredColumn } from './footer';
import { CODEC } from './format';
import { buildMiniFile, paddingPage } from './mini-file';
import type { Page } from './page-header';
import { typeHint } from './schema';

/** Whole pages of one leaf. */
export interface LeafPages {
  codec: number;
  /** The row that the first data page holds, or holds the end of. */
  firstRow: number;
  dictionary?: Uint8Array;
  data: Uint8Array;
}

let hasher: Promise<IHasher> | undefined;

/** parquet-wasm ignores checksums, and a flipped bit in plain text would otherwise go unnoticed. */
export async function verifyChecksums(pages: Page[]): Promise<void> {
  for (const { header, body } of pages) {
    if (header.crc === undefined) continue;
    const crc32 = await (hasher ??= createCRC32());
    const found = Number.parseInt(crc32.init().update(body).digest('hex'), 16);
    if (found !== header.crc >>> 0) throw new Damage('its checksum does not match');
  }
}

/** Decodes the rows `[start, end)` of one top-level column, from the pages of each of its leaves. */
export type DecodeColumn = (leaves: LeafPages[], start: number, end: number) => Data;

export function columnDecoder(decoder: ParquetDecoder, column: StoredColumn, field: Field): DecodeColumn {
  const arrowSchema = typeHint(column, field);
  const batchType = new Struct([field]);
  return (leaves, start, end) => {
    const base = leaves.reduce((least, leaf) => Math.min(least, leaf.firstRow), start);
    const chunks = leaves.map(({ codec, firstRow, dictionary, data }, at) => {
      if (codec === CODEC.lzo) throw new Damage('it is compressed with LZO, which is not supported');
      const pages = [dictionary, firstRow > base ? paddingPage(firstRow - base) : undefined, data];
      return {
        physicalType: column.leaves[at]!.physicalType,
        codec,
        pages: pages.filter((page) => page !== undefined),
      };
    });
    const file = buildMiniFile({
      columnCount: 1,
      elements: column.elements,
      arrowSchema,
      rowGroup: { rowCount: end - base, chunks },
    });
    const rows = { offset: start - base, limit: end - start };
    const batch = parsing(() => decoder.decode(file, rows, (memory, address) => copyArray(memory, address, batchType)));
    if (batch.length !== rows.limit) throw new Damage('it holds fewer rows than it should');
    return batch.children[0]!;
  };
}
