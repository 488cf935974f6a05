import { DataType, Type, type Field, type FixedSizeList, type Schema } from 'apache-arrow';
import { schemaFeatures } from '../table/features';
import { isJsonField } from '../table/read-values';
import { typeName } from '../table/type-name';

/** Where `datasets` names a type otherwise than pyarrow prints it. */
const DTYPES = new Map([
  ['halffloat', 'float16'],
  ['float', 'float32'],
  ['double', 'float64'],
  ['date32[day]', 'date32'],
  ['date64[ms]', 'date64'],
]);

/** The feature that `datasets` would infer. It has none for a map, which is then described as it is stored. */
function inferFeature(field: Field, type: DataType = field.type): unknown {
  if (isJsonField(field)) return { _type: 'Json' };
  if (DataType.isDictionary(type)) return inferFeature(field, type.dictionary);
  switch (type.typeId) {
    case Type.Struct:
      return Object.fromEntries(type.children.map((child) => [child.name, inferFeature(child)]));
    case Type.List:
    case Type.Map:
      return { feature: inferFeature(type.children[0]!), _type: 'List' };
    case Type.LargeList:
      return { feature: inferFeature(type.children[0]!), _type: 'LargeList' };
    case Type.FixedSizeList:
      return { feature: inferFeature(type.children[0]!), length: (type as FixedSizeList).listSize, _type: 'List' };
    case Type.FixedSizeBinary:
      return { dtype: 'binary', _type: 'Value' };
    default:
      return { dtype: DTYPES.get(typeName(type)) ?? typeName(type), _type: 'Value' };
  }
}

/** A feature for each column: the one that the schema declares, or else the one that its type implies. */
export function featuresOf(schema: Schema): Record<string, unknown> {
  const declared = schemaFeatures(schema);
  return Object.fromEntries(
    schema.fields.map((field) => [field.name, declared.get(field.name) ?? inferFeature(field)]),
  );
}
