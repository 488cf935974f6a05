import { Field, FixedSizeBinary, Struct } from 'apache-arrow';
import { type ParquetDecoder, Trapped } from '../../../wasm/parquet-decoder';
import { formatBytes } from '../../format';
import { copyArray } from '../arrow/c-data';
import { Damage, parsing } from '../damage';
import { CODEC, ELEMENT, ENCODING, PAGE, PAGE_TYPE, PAGE_V1, PHYSICAL, REPETITION } from './format';
import { buildMiniFile } from './mini-file';
import { i32, joinParts, struct, text } from './thrift-write';

/**
 * Decompresses with any of Parquet's codecs, by presenting the bytes as a page that holds one value of `byteCount`
 * bytes. parquet-wasm has every codec, and this spares a second library for each.
 */
export function decompress(decoder: ParquetDecoder, codec: number, bytes: Uint8Array, byteCount: number): Uint8Array {
  if (codec === CODEC.none) return bytes;
  if (byteCount === 0) return new Uint8Array(0);
  const element = struct({
    [ELEMENT.type]: i32(PHYSICAL.fixedByteArray),
    [ELEMENT.typeLength]: i32(byteCount),
    [ELEMENT.repetition]: i32(REPETITION.required),
    [ELEMENT.name]: text('bytes'),
  });
  const header = struct({
    [PAGE.type]: i32(PAGE_TYPE.v1),
    [PAGE.uncompressedBytes]: i32(byteCount),
    [PAGE.compressedBytes]: i32(bytes.length),
    [PAGE.v1]: struct({
      [PAGE_V1.valueCount]: i32(1),
      [PAGE_V1.encoding]: i32(ENCODING.plain),
      [PAGE_V1.definitionEncoding]: i32(ENCODING.rle),
      [PAGE_V1.repetitionEncoding]: i32(ENCODING.rle),
    }),
  });
  const chunk = { physicalType: PHYSICAL.fixedByteArray, codec, pages: [joinParts(header.parts), bytes] };
  const file = buildMiniFile({
    columnCount: 1,
    elements: [joinParts(element.parts)],
    rowGroup: { rowCount: 1, chunks: [chunk] },
  });
  const type = new Struct([new Field('bytes', new FixedSizeBinary(byteCount))]);
  const batch = parsing(() => {
    try {
      return decoder.decode(file, { offset: 0, limit: 1 }, byteCount, (memory, at) => copyArray(memory, at, type));
    } catch (error) {
      throw error instanceof Trapped
        ? new Damage(`it does not decompress to the ${formatBytes(byteCount)} that it declares`)
        : error;
    }
  });
  return batch.children[0]!.values as Uint8Array;
}
