import { Data, DataType, Type, UnionMode, Vector } from 'apache-arrow';

const LARGE_TYPES = [Type.LargeUtf8, Type.LargeBinary, Type.LargeList];
const OFFSET_TYPES = [Type.Utf8, Type.Binary, Type.List, Type.Map, ...LARGE_TYPES];

export const hasOffsets = (type: DataType): boolean => OFFSET_TYPES.includes(type.typeId);

export function offsetsClass(type: DataType): Int32ArrayConstructor | BigInt64ArrayConstructor {
  return LARGE_TYPES.includes(type.typeId) ? BigInt64Array : Int32Array;
}

/** A dictionary's own `ArrayType` is that of its entries, not of the indices that its arrays hold. */
export const valuesClass = (type: DataType): DataType['ArrayType'] =>
  (DataType.isDictionary(type) ? type.indices : type).ArrayType;

/** How many elements of its `valuesClass`, or how many items of a fixed-size list, one value takes. */
export const strideOf = (type: DataType): number => new Data(type, 0, 0, 0).stride;

/** An array of nulls, with every buffer that its type calls for. */
export function nullData(type: DataType, length: number): Data {
  if (type.typeId === Type.Null) return new Data(type, 0, length, length);
  const childLength = hasOffsets(type) ? 0 : length * strideOf(type);
  const children = (type.children ?? []).map((field) => nullData(field.type as DataType, childLength));
  if (DataType.isUnion(type)) {
    const offsets = type.mode === UnionMode.Dense ? Int32Array.from({ length }, (_, at) => at) : undefined;
    const typeIds = new Int8Array(length).fill(type.typeIds[0] ?? 0);
    return new Data(type as DataType, 0, length, 0, [offsets, undefined, undefined, typeIds], children);
  }
  const dictionary = DataType.isDictionary(type) ? new Vector([nullData(type.dictionary as DataType, 0)]) : undefined;
  const offsets = hasOffsets(type) ? new (offsetsClass(type))(length + 1) : undefined;
  const values: unknown = !dictionary && type.children ? undefined : new (valuesClass(type))(childLength);
  const validity = new Uint8Array(Math.ceil(length / 64) * 8);
  return new Data(type, 0, length, length, [offsets, values, validity], dictionary ? [] : children, dictionary);
}
