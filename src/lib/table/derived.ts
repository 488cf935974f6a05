import type { Column } from './value';

export type DerivedValues = Uint8Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

/** A column that was computed for every row, such as a token count. It sorts and filters like any other. */
export interface DerivedColumn extends Column {
  /** `label` values index its names. */
  type: { kind: 'integer' | 'float' | 'boolean' } | { kind: 'label'; names: string[] };
  /** By row id. */
  values: DerivedValues;
  /** The value that stands for null, if any does. NaN is allowed. */
  nullValue?: number;
}
