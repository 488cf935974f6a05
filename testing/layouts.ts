import { resolveDataset } from '../src/lib/dataset/resolve';
import { fileOf } from './tables';

/** As `parity/shards/resolve.py` prints it. */
export interface Resolved {
  default: string | null;
  configs: [name: string, splits: [name: string, paths: string[]][]][];
}

/** Resolves a folder given as contents by path. */
export async function resolveFolder(contents: Record<string, string>): Promise<Resolved> {
  const layout = await resolveDataset(Object.entries(contents).map(([path, content]) => fileOf(path, content)));
  return {
    default: layout.defaultConfig,
    configs: layout.configs.map(({ name, splits }) => [
      name,
      splits.map((split) => [split.name, split.files.map(({ path }) => path)]),
    ]),
  };
}
