export interface Estimate {
  count: number;
  /** NaN for no values. */
  mean: number;
  /** The sample standard deviation over the root of the count, as Inspect's `stderr`. NaN for fewer than two values. */
  standardError: number;
}

export const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

export function estimate(values: readonly number[]): Estimate {
  const [count, center] = [values.length, mean(values)];
  const squares = values.reduce((sum, value) => sum + (value - center) ** 2, 0);
  return { count, mean: center, standardError: count < 2 ? NaN : Math.sqrt(squares / (count - 1) / count) };
}

/** Both ends are values that occur, and both are included. */
export interface Bin {
  min: number;
  max: number;
}

/** Up to `binCount` ranges that hold about equally many values. Equal values share a range. */
export function quantileBins(values: readonly number[], binCount: number): Bin[] {
  const sorted = Float64Array.from(values).sort();
  const bins: Bin[] = [];
  for (let start = 0; start < sorted.length;) {
    let end = start + Math.ceil((sorted.length - start) / (binCount - bins.length));
    while (end < sorted.length && sorted[end] === sorted[end - 1]) end++;
    bins.push({ min: sorted[start]!, max: sorted[end - 1]! });
    start = end;
  }
  return bins;
}

/** The items by key, in order of first appearance. An item whose key is undefined is left out. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key | undefined): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key === undefined) continue;
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
