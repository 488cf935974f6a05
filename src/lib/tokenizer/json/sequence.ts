import type { Field } from '../field';

/** The components of a stage in the order they run, with each `Sequence` opened. `key` names its list. */
export function components(field: Field, key: string): Field[] {
  if (field.isAbsent) return [];
  if (field.get('type').string() !== 'Sequence') return [field];
  return field
    .get(key)
    .list()
    .flatMap((item) => components(item, key));
}
