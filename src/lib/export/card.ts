import type { YAMLMap } from 'yaml';
import { plural } from '../format';
import { recipeToFileText } from '../recipe/address-file';
import type { Recipe } from '../recipe/recipe';
import { cardFeatures } from './card-features';
import { ensureEntry, entriesOf, formatCard, parseCard, toNode, type Card } from './card-yaml';

export interface SplitFiles {
  config: string;
  split: string;
  patterns: string[];
}

export interface CardUpdate extends SplitFiles {
  /** The heading of a card that has no prose yet. */
  title: string;
  features: Record<string, unknown>;
  rowCount: number;
  arrowByteCount: number;
  /** The stored size of all the config's splits after the push. */
  configByteCount: number;
  recipe: Recipe;
  /** Existing splits that the card must name from now on, or they would be lost or would take in the new files. */
  keep: SplitFiles[];
}

const findConfig = (card: Card, key: string, config: string): YAMLMap | undefined =>
  entriesOf(card.header.contents, key).find((entry) => (entry.get('config_name') ?? 'default') === config);

/** What a card already says about a config. */
export function readCardConfig(text: string, config: string) {
  const card = parseCard(text);
  const info = findConfig(card, 'dataset_info', config)?.toJS(card.header) as { features?: unknown } | undefined;
  return {
    declaresConfigs: entriesOf(card.header.contents, 'configs').length > 0,
    namesSplits: entriesOf(findConfig(card, 'configs', config), 'data_files').length > 0,
    features: info?.features,
  };
}

/** Writes one split into a dataset card. The other splits, the other metadata and the prose stay as they are. */
export function updateCard(text: string, update: CardUpdate): string {
  const card = parseCard(text);
  const root = card.header.contents!;
  const configsBefore = entriesOf(root, 'configs');
  for (const files of [...update.keep, update]) declareSplit(root, files);
  // A lone config is the default one without saying so, and should stay so beside a second.
  const names = entriesOf(root, 'configs').map((entry) => entry.get('config_name'));
  if (configsBefore.length === 1 && names.length > 1 && !names.includes('default'))
    configsBefore[0]!.set('default', toNode(true));
  describeSplit(root, update);
  return formatCard({ ...card, prose: withRecipe(card.prose, update) });
}

function declareSplit(root: YAMLMap, { config, split, patterns }: SplitFiles): void {
  const entry = ensureEntry(root, 'configs', 'config_name', config);
  if (entriesOf(entry, 'data_files').length === 0) entry.delete('data_dir');
  const folder = entry.get('data_dir');
  // Our patterns start at the repository's root, so the other splits' must do so too.
  if (typeof folder === 'string') {
    const rooted = (pattern: string) => `${folder.replace(/\/$/, '')}/${pattern}`;
    for (const other of entriesOf(entry, 'data_files')) {
      other.set('path', toNode([(other.toJSON() as { path: string | string[] }).path].flat().map(rooted)));
    }
    entry.delete('data_dir');
  }
  ensureEntry(entry, 'data_files', 'split', split).set('path', toNode(patterns.length === 1 ? patterns[0] : patterns));
}

function describeSplit(root: YAMLMap, update: CardUpdate): void {
  const info = ensureEntry(root, 'dataset_info', 'config_name', update.config);
  info.set('features', toNode(cardFeatures(update.features)));
  const split = ensureEntry(info, 'splits', 'name', update.split);
  split.set('num_bytes', toNode(update.arrowByteCount));
  split.set('num_examples', toNode(update.rowCount));

  const sizes = entriesOf(info, 'splits');
  const declared = entriesOf(ensureEntry(root, 'configs', 'config_name', update.config), 'data_files');
  const sameSplits =
    sizes.length === declared.length &&
    declared.every((files) => sizes.some((size) => size.get('name') === files.get('split')));
  if (sameSplits) {
    info.set('download_size', toNode(update.configByteCount));
    info.set('dataset_size', toNode(sizes.reduce((sum, size) => sum + Number(size.get('num_bytes') ?? 0), 0)));
  } else {
    // `load_dataset` refuses a card that gives the sizes of only some splits.
    for (const key of ['splits', 'download_size', 'dataset_size']) info.delete(key);
  }
}

/** A card may be public, so it gets neither the playground's text nor the signatures in addresses. */
function publicRecipe(recipe: Recipe): Recipe {
  const unsigned = (url: string) => url.replace(/[?#].*/s, '');
  const { id, compare } = recipe.tokenizer;
  return {
    ...recipe,
    source: { ...recipe.source, urls: recipe.source.urls?.map(unsigned) },
    view: { ...recipe.view, row: undefined },
    tokenizer: { ...recipe.tokenizer, id: id && unsigned(id), compare: compare.map(unsigned), text: undefined },
  };
}

/** Each split has one marked block, which the next push of that split replaces. */
function withRecipe(prose: string, { config, split, title, rowCount, recipe }: CardUpdate): string {
  const [opening, closing] = [`<!-- batchglass ${config}/${split} -->`, '<!-- /batchglass -->'];
  // As JSON escapes, these can neither end the code block nor pass for a marker.
  const json = recipeToFileText(publicRecipe(recipe)).replace(/[`<]/g, (found) =>
    found === '`' ? '\\u0060' : '\\u003c',
  );
  const block = [
    opening,
    `## Split \`${split}\` of config \`${config}\``,
    `${plural(rowCount, 'row')}, made with Batchglass. To get its settings back, save this recipe as a file and drop it on the page.`,
    `\`\`\`json\n${json}\`\`\``,
    closing,
  ].join('\n\n');
  const start = prose.indexOf(opening);
  const end = start < 0 ? -1 : prose.indexOf(closing, start);
  const intact = end >= 0 && !prose.slice(start + opening.length, end).includes('<!-- batchglass ');
  if (intact) return prose.slice(0, start) + block + prose.slice(end + closing.length);
  const before = prose.trim() ? prose.replace(opening, '') : `\n# ${title}\n`;
  return `${before}${before.endsWith('\n') ? '' : '\n'}\n${block}\n`;
}
