/** Parquet and Arrow allow two fields of one name. The later ones become `name_2`, `name_3`, so that none is hidden. */
export function uniqueNames(names: readonly string[]): string[] {
  const taken = new Set(names);
  const lastSuffixes = new Map<string, number>();
  return names.map((name) => {
    let suffix = lastSuffixes.get(name);
    if (suffix === undefined) {
      lastSuffixes.set(name, 1);
      return name;
    }
    do suffix++;
    while (taken.has(`${name}_${suffix}`));
    lastSuffixes.set(name, suffix);
    taken.add(`${name}_${suffix}`);
    return `${name}_${suffix}`;
  });
}
