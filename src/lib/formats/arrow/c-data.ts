import { Data, type DataType, type Dictionary, Type, Vector } from 'apache-arrow';
import { offsetsClass, strideOf, valuesClass } from '../../table/null-data';

/** Byte offsets in the C data interface's `ArrowArray`, with 32-bit pointers. */
const ARRAY = { length: 0, nullCount: 8, offset: 16, buffers: 40, children: 44, dictionary: 48 };

type TypedArrayClass = { new (buffer: ArrayBuffer): ArrayLike<number | bigint>; BYTES_PER_ELEMENT: number };

/** Copies an array out of WASM memory: each buffer once, where going through IPC takes three copies. Not for views or unions. */
export function copyArray(memory: ArrayBuffer, address: number, type: DataType): Data {
  const view = new DataView(memory);
  const int64 = (at: number) => Number(view.getBigInt64(at, true));
  const pointer = (at: number) => view.getUint32(at, true);
  const [length, offset] = [int64(address + ARRAY.length), int64(address + ARRAY.offset)];
  if (type.typeId === Type.Null) return new Data(type, 0, length, length);

  const count = offset + length;
  const bufferAt = (index: number) => pointer(pointer(address + ARRAY.buffers) + 4 * index);
  const bytes = (index: number, byteCount: number) => new Uint8Array(memory, bufferAt(index), byteCount).slice();
  const items = (index: number, itemCount: number, Items: TypedArrayClass) =>
    new Items(bytes(index, itemCount * Items.BYTES_PER_ELEMENT).buffer);

  const nullCount = int64(address + ARRAY.nullCount);
  const validity = nullCount === 0 ? new Uint8Array(0) : bytes(0, Math.ceil(count / 8));
  const children = (type.children ?? []).map((field, at) =>
    copyArray(memory, pointer(pointer(address + ARRAY.children) + 4 * at), field.type as DataType),
  );
  let offsets: ArrayLike<number | bigint> | undefined;
  let values: ArrayLike<number | bigint> | undefined;
  let dictionary: Vector | undefined;

  switch (type.typeId) {
    case Type.Struct:
    case Type.FixedSizeList:
      break;
    case Type.List:
    case Type.LargeList:
    case Type.Map:
      offsets = items(1, count + 1, offsetsClass(type));
      break;
    case Type.Utf8:
    case Type.LargeUtf8:
    case Type.Binary:
    case Type.LargeBinary:
      offsets = items(1, count + 1, offsetsClass(type));
      values = bytes(2, Number(offsets[count]));
      break;
    case Type.Bool:
      values = bytes(1, Math.ceil(count / 8));
      break;
    default:
      values = items(1, count * strideOf(type), valuesClass(type) as TypedArrayClass);
  }
  if (type.typeId === Type.Dictionary) {
    dictionary = new Vector([copyArray(memory, pointer(address + ARRAY.dictionary), (type as Dictionary).dictionary)]);
  }
  const buffers = [offsets, values, validity] as unknown as Data['buffers'];
  const data = new Data(type, 0, count, offset === 0 ? nullCount : -1, buffers, children, dictionary);
  return offset === 0 ? data : data.slice(offset, length);
}
