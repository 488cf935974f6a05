type Feature = Record<string, unknown>;

const isFeature = (value: unknown): value is Feature => typeof value === 'object' && value !== null;

/** As `datasets` spells a class in YAML: `ClassLabel` is `class_label`, and `Array2D` is `array2_d`. */
const snakeCase = (name: string): string => name.replace(/(?<=[a-z\d])(?=[A-Z])/g, '_').toLowerCase();

/** `datasets` features, from the JSON form of a Parquet footer to the form of a card's `dataset_info`. */
export function cardFeatures(features: Feature): Feature[] {
  return Object.entries(features).map(([name, feature]) => ({ name, ...cardFeature(feature) }));
}

function cardFeature(feature: unknown): Feature {
  if (Array.isArray(feature)) return { list: listItem(feature[0]) };
  if (!isFeature(feature)) return {};
  // A struct may have a field of that name, whose value then is a feature.
  if (typeof feature._type !== 'string') return { struct: cardFeatures(feature) };
  const { _type: type, feature: item, ...rest } = feature;
  const options = Object.fromEntries(
    Object.entries(rest).filter(([key, value]) => value != null && !(key === 'length' && value === -1)),
  );
  if (type === 'Value') return options;
  if (type === 'List' || type === 'Sequence') return { list: listItem(item), ...options };
  if (type === 'LargeList') return { large_list: listItem(item), ...options };
  // The Hub wants labels as a mapping, whose keys are strings.
  if (type === 'ClassLabel' && Array.isArray(options.names)) options.names = { ...options.names };
  return { dtype: Object.keys(options).length > 0 ? { [snakeCase(type)]: options } : snakeCase(type) };
}

/** A list of plain values, or of structs, is written without the level in between. */
function listItem(item: unknown): unknown {
  const written = cardFeature(item);
  return Object.keys(written).length === 1 ? (written.dtype ?? written.struct ?? written) : written;
}

/** Equal for equal features, however a card spells them. Scalars compare as text, which is how a card is read. */
export function featuresFingerprint(features: unknown): string {
  if (Array.isArray(features)) return `[${features.map(featuresFingerprint).join()}]`;
  if (!isFeature(features)) return JSON.stringify(String(features));
  const entries = Object.entries(features).map(
    ([key, value]) => `${key === 'sequence' ? 'list' : key}:${featuresFingerprint(value)}`,
  );
  return `{${entries.sort().join()}}`;
}
