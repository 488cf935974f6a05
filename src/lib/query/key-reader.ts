import { DateUnit, Type, type Data, type DataType } from 'apache-arrow';
import type { FieldValues } from './field';
import { NS_PER_MS, scaleDecimal, type Key } from './keys';
import { isTemporal } from './targets';

/** By Arrow's `TimeUnit`. */
const NS_PER_TICK = [1_000_000_000n, 1_000_000n, 1_000n, 1n];

function nsPerTick({ typeId, type }: Data): bigint {
  const { unit } = type as DataType & { unit: number };
  if (typeId !== Type.Date) return NS_PER_TICK[unit]!;
  return unit === DateUnit.DAY ? 86_400_000n * NS_PER_MS : NS_PER_MS;
}

/** The values in the form that `parseKey` gives. A null, a list, an object or bytes has no key. */
export function keyReader({ cells, type, read }: FieldValues): (index: number) => Key | null {
  if (cells && (isTemporal(type) || type.kind === 'integer' || type.kind === 'label')) {
    const { data, valid } = cells;
    const values = data.values as ArrayLike<number | bigint>;
    if (!isTemporal(type)) return (index) => (valid?.[index] === 0 ? null : values[index]!);
    const factor = nsPerTick(data);
    return (index) => (valid?.[index] === 0 ? null : BigInt(values[index]!) * factor);
  }
  return (index) => {
    const value = read(index);
    if (typeof value === 'object') return null;
    return type.kind === 'decimal' ? scaleDecimal(value as string)! : value;
  };
}
