import { AppError } from '../errors';
import type { ReadOptions } from '../recipe/read-options';
import type { TableFile } from '../table/types';
import type { DatasetLayout, SplitChoice } from './types';

export interface ChosenFiles {
  /** In row order, each once. */
  files: TableFile[];
  /** The names that the choice came to, in the layout's order. */
  configs: string[];
  splits: string[];
  /** Those that the README asks for, if the configs agree on them. */
  readOptions: ReadOptions;
}

const NAMES_IN_A_MESSAGE = 12;

/** The files of the chosen configs and splits. In a faceted layout, `train` also covers `train_small`. */
export function chooseFiles(layout: DatasetLayout, choice: SplitChoice): ChosenFiles {
  const configNames = layout.configs.map((config) => config.name);
  const configs = pick('config', configNames, choice.config || layout.defaultConfig, (name, wanted) => name === wanted);
  const chosen = layout.configs.filter((config) => configs.includes(config.name));
  const available = chosen.flatMap((config) => config.splits);

  const splitNames = [...new Set(available.map((split) => split.name))];
  const covers = (name: string, wanted: string) =>
    name === wanted || (layout.faceted && `${name}_`.startsWith(`${wanted.replaceAll('/', '_')}_`));
  const defaultSplit = splitNames.includes('train') ? 'train' : splitNames[0]!;
  const splits = pick('split', splitNames, choice.split || defaultSplit, covers);

  const files = available.filter((split) => splits.includes(split.name)).flatMap((split) => split.files);
  const agree = new Set(chosen.map(({ readOptions }) => JSON.stringify(readOptions))).size === 1;
  return { files: [...new Set(files)], configs, splits, readOptions: (agree && chosen[0]!.readOptions) || {} };
}

function pick(
  what: 'config' | 'split',
  names: string[],
  chosen: string,
  covers: (name: string, wanted: string) => boolean,
): string[] {
  // A real name wins, even `all` or one with a comma.
  if (chosen === 'all' && !names.includes(chosen)) return names;
  const wanted = names.includes(chosen) ? [chosen] : chosen.split(',').map((name) => name.trim());
  const unknown = wanted.find((value) => !names.some((name) => covers(name, value)));
  if (unknown !== undefined) {
    const more = names.length > NAMES_IN_A_MESSAGE ? ', …' : '';
    throw new AppError({
      reason: `This dataset has no ${what} named ${JSON.stringify(unknown)}.`,
      advice: `Choose from ${names.slice(0, NAMES_IN_A_MESSAGE).join(', ')}${more}.`,
      code: `unknown-${what}`,
    });
  }
  return names.filter((name) => wanted.some((value) => covers(name, value)));
}
