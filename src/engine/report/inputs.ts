import { formatBytes, formatCount, listNames } from '../../lib/format';
import { listSettings } from '../../lib/recipe/address';
import { namedColumns } from '../../lib/recipe/text';
import type { Section } from '../../lib/report/document';
import { describeNotice } from '../../lib/table/notice';
import type { TableFile } from '../../lib/table/types';
import { holdsText } from '../../lib/text/text-columns';
import { foreignTemplate } from '../../lib/text/text-plan';
import { modifiedMsOf, storedBytes } from '../../lib/bytes/sizes';
import { clipText } from '../../lib/cells/clip';
import { madeSplits, splitNames } from '../dataset/recipe-table';
import type { Scope } from '../work';

const LISTED_FILES = 50;
const SETTING_CHARS = 400;

/** What tells this version of a file from another. A query is left out, since it may hold a signature. */
function versionOf({ source }: TableFile): string {
  if (source.kind === 'url') return [source.url.replace(/\?.*/, ''), source.version].filter(Boolean).join(', ');
  const modifiedMs = modifiedMsOf(source);
  return modifiedMs === undefined ? '' : `modified ${new Date(modifiedMs).toISOString()}`;
}

/** The columns that the recipe chooses as text, and that the table cannot give. */
export const missingColumns = ({ recipe, table }: Scope): string[] =>
  namedColumns(recipe.text).filter(
    (name) => !table.columns.some((column) => column.name === name && holdsText(column)),
  );

/** What the user should know about the inputs before trusting a figure. */
export function readWarnings(scope: Scope): string[] {
  const { dataset, table, recipe, tokenizer } = scope;
  const template = tokenizer && foreignTemplate(recipe, tokenizer.info);
  return [
    ...new Set([
      ...dataset.notes,
      ...dataset.layout.warnings,
      ...table.warnings,
      ...(table.notices ?? []).map(describeNotice),
      ...missingColumns(scope).map((name) => `There is no text column named “${name}”, so that choice is left out.`),
      ...(template ? [template] : []),
    ]),
  ];
}

/** Says so where the recipe chooses no config or split, and the default leaves others unread. */
export function unchosenWarnings(scope: Scope, facets: ('config' | 'split')[] = ['config', 'split']): string[] {
  const { dataset, recipe, table } = scope;
  const names = { config: dataset.layout.configs.map(({ name }) => name), split: splitNames(scope) };
  return facets.flatMap((facet) => {
    const read = table[`${facet}s`];
    const chosen = recipe.source[facet];
    // Naming the stored split that a step divides chooses none of its parts.
    const isDivided = facet === 'split' && madeSplits(scope).length > 0 && !chosen?.split(',').includes(read[0]!);
    const unread = chosen && !isDivided ? [] : names[facet].filter((name) => !read.includes(name));
    return unread.length > 0 ? `Only the ${facet} ${listNames(read)} is read, and not ${listNames(unread)}.` : [];
  });
}

export function inputsSection(scope: Scope): Section {
  const { dataset, table, tokenizer } = scope;
  const { files } = table.descriptor;
  const about = [
    ['Dataset', [dataset.name, dataset.source.revision].filter(Boolean).join(' at ')],
    ['Config and split', `${table.configs.join(', ')}; ${table.splits.join(', ')}`],
    ['Tokenizer', tokenizer ? `${tokenizer.source.name} (${tokenizer.source.key})` : 'none'],
  ];
  const listed = files.slice(0, LISTED_FILES).map((file) => {
    const size = storedBytes(file.source);
    return [file.path, size === undefined ? '' : `${formatBytes(size)} (${formatCount(size)} bytes)`, versionOf(file)];
  });
  const more = files.length > LISTED_FILES ? [`And ${formatCount(files.length - LISTED_FILES)} more files.`] : [];
  return {
    title: 'Inputs',
    fileOnly: true,
    blocks: [
      { kind: 'table', rows: about },
      { kind: 'table', header: ['File', 'Size', 'Version'], rows: listed },
      ...[...more, ...readWarnings(scope)].map((text) => ({ kind: 'text' as const, text })),
    ],
  };
}

export function settingsSection({ recipe }: Scope, link: string): Section {
  const rows = listSettings(recipe).map(([name, json]) => [name, clipText(json, SETTING_CHARS)]);
  return {
    title: 'Settings',
    fileOnly: true,
    blocks: [
      rows.length > 0 ? { kind: 'table', rows } : { kind: 'text', text: 'All are the defaults.' },
      { kind: 'link', text: 'Open this view in Batchglass', url: link },
    ],
  };
}
