import * as arrow from 'apache-arrow';
import type { ParquetDecoder } from '../../../wasm/parquet-decoder';
import { AppError } from '../../errors';
import { toBase64 } from '../../json/stringify';
import { typeName } from '../../table/type-name';
import { schemaFromMessage, schemaToMessage } from '../arrow/schema';
import type { Footer, StoredColumn } from './footer';
import { CONVERTED_JSON, ELEMENT, LOGICAL_JSON, PHYSICAL } from './format';
import { ARROW_SCHEMA_KEY, buildMiniFile } from './mini-file';
import { ThriftStruct } from './thrift';

const { DataType, Type } = arrow;
const BYTE_TYPES = [Type.Utf8, Type.LargeUtf8, Type.Binary, Type.LargeBinary];

/** The file's columns in Arrow's types: the writer's own where it stored them, and they fit the data. */
export function arrowSchema(decoder: ParquetDecoder, footer: Footer): arrow.Schema {
  const { columns, keyValues } = footer;
  const elements = columns.flatMap((column) => column.elements);
  const derive = (hint?: string) =>
    schemaFromMessage(decoder.schema(buildMiniFile({ columnCount: columns.length, elements, arrowSchema: hint })));

  let stored: arrow.Schema;
  try {
    stored = derive(keyValues.get(ARROW_SCHEMA_KEY));
  } catch (error) {
    if (error instanceof AppError) throw error;
    stored = derive();
  }
  // Spark's timestamps are microseconds, and many lie outside the 584 years that nanoseconds reach.
  const isSpark = [...keyValues.keys()].some((key) => key.startsWith('org.apache.spark.'));
  const fields = stored.fields.map((field, at) => {
    const column = columns[at]!;
    const adjusted = mapLeaves(field, (type) => {
      // A view would keep its whole page in memory, and the tokenizer would have to copy its text.
      if (DataType.isUtf8View(type)) return new arrow.Utf8();
      if (DataType.isBinaryView(type)) return new arrow.Binary();
      // As in pyarrow, only strings stay dictionaries.
      if (DataType.isDictionary(type) && !BYTE_TYPES.includes(type.dictionary.typeId)) return type.dictionary;
      return isSpark && hasInt96(column) ? coarser(type, arrow.TimeUnit.MICROSECOND) : type;
    });
    if (isJson(column)) adjusted.metadata.set('ARROW:extension:name', 'arrow.json');
    return adjusted;
  });
  const metadata = new Map([...stored.metadata, ...keyValues]);
  metadata.delete(ARROW_SCHEMA_KEY);
  return new arrow.Schema(fields, metadata);
}

/**
 * Makes the decoder give this column as this field's type. Undefined where it does so anyway, which matters because it
 * refuses a hint that is nested more than about 60 deep.
 */
export function typeHint(decoder: ParquetDecoder, column: StoredColumn, field: arrow.Field): string | undefined {
  const plain = schemaFromMessage(decoder.schema(buildMiniFile({ columnCount: 1, elements: column.elements })));
  if (typeName(plain.fields[0]!.type) === typeName(field.type)) return undefined;
  const name = new ThriftStruct(column.elements[0]!).string(ELEMENT.name);
  return toBase64(schemaToMessage(new arrow.Schema([field.clone({ name })])));
}

export const hasInt96 = (column: StoredColumn): boolean =>
  column.leaves.some((leaf) => leaf.physicalType === PHYSICAL.int96);

/** Nanosecond timestamps in another unit. */
export function coarser(type: arrow.DataType, unit: arrow.TimeUnit): arrow.DataType {
  const isNanoseconds = DataType.isTimestamp(type) && type.unit === arrow.TimeUnit.NANOSECOND;
  return isNanoseconds ? new arrow.Timestamp(unit, type.timezone) : type;
}

export function mapLeaves(field: arrow.Field, change: (type: arrow.DataType) => arrow.DataType): arrow.Field {
  const type: arrow.DataType = field.type;
  const children = DataType.isDictionary(type) ? [] : (type.children ?? []).map((child) => mapLeaves(child, change));
  const [child] = children;
  if (!child) return field.clone({ type: change(type) });
  if (DataType.isList(type)) return field.clone({ type: new arrow.List(child) });
  if (DataType.isLargeList(type)) return field.clone({ type: new arrow.LargeList(child) });
  if (DataType.isFixedSizeList(type)) return field.clone({ type: new arrow.FixedSizeList(type.listSize, child) });
  return field.clone({
    type: DataType.isMap(type) ? new arrow.Map_(child, type.keysSorted) : new arrow.Struct(children),
  });
}

function isJson({ elements, leaves }: StoredColumn): boolean {
  if (elements.length > 1 || leaves[0]!.maxRepetition > 0) return false;
  const element = new ThriftStruct(elements[0]!);
  return (
    element.int(ELEMENT.convertedType) === CONVERTED_JSON ||
    Boolean(element.struct(ELEMENT.logicalType)?.has(LOGICAL_JSON))
  );
}
