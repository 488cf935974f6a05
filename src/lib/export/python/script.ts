import type { PythonJob } from './job';
import { literal } from './literal';
import common from './template/common.py?raw';
import withDatasets from './template/with_datasets.py?raw';
import withRay from './template/with_ray.py?raw';

export type JobForm = 'datasets' | 'ray';

const FORMS = {
  datasets: {
    template: withDatasets,
    title: 'on one machine, with datasets',
    packages: 'datasets transformers jinja2',
  },
  ray: { template: withRay, title: 'on a cluster, with Ray Data', packages: '"ray[data]" transformers jinja2' },
};

const BLOCK = /^ *# \[([\w|]+)\]\n([^]*?)^ *# \[\/\1\]\n/gm;
const IMPORT = /^(import|from) .*\n/gm;
const STANDARD_LIBRARY = /^\w+ (collections|functools|itertools|json|os|re|typing|warnings)\b/;

/** Keeps each `# [a|b]` … `# [/a|b]` block of a template if one of its names is wanted. */
function selectBlocks(template: string, wanted: ReadonlySet<string>): string {
  return template.replace(BLOCK, (_, names: string, body: string) =>
    names.split('|').some((name) => wanted.has(name)) ? selectBlocks(body, wanted) : '',
  );
}

/** What the user should know before running it. */
export function jobNotes({ notes, byPartition }: PythonJob, form: JobForm): string[] {
  if (form === 'datasets') return notes;
  const differs = `Ray does ${byPartition.join(' and ')} within each partition, so the sequences can differ from the page's, though they hold the same tokens.`;
  return [
    ...notes,
    'On a cluster, every node must reach the files, the tokenizer and OUTPUT_FOLDER.',
    ...(byPartition.length > 0 ? [differs] : []),
  ];
}

export function writeScript(job: PythonJob, form: JobForm): string {
  const { template, title, packages } = FORMS[form];
  // Blocks and imports are dealt with before any of the user's text joins the script.
  const code = selectBlocks(`${common}\n\n${template}`, job.blocks);
  const imports = Array.from(new Set(code.match(IMPORT))).sort(
    (left, right) => right[0]!.localeCompare(left[0]!) || left.localeCompare(right),
  );
  const importGroups = [true, false].map((standard) =>
    imports.filter((line) => STANDARD_LIBRARY.test(line) === standard).join(''),
  );
  const settings = Object.entries(job.settings).map(([name, value]) => `${name} = ${literal(value)}\n`);
  const keep = `def keep(row: Row) -> bool:\n    return (\n        ${job.conditions.join('\n        and ')}\n    )\n\n\n`;
  const body = code
    .replace(IMPORT, '')
    .replace(/\n{3,}/g, '\n\n\n')
    .trimStart();
  const head = [
    `"""Writes the sequences of a Batchglass recipe as Parquet, ${title}.`,
    '',
    `Needs: pip install ${packages}`,
    ...jobNotes(job, form),
    '"""',
  ];
  return [
    `${head.join('\n')}\n`,
    ...importGroups,
    settings.join('') + (job.blocks.has('listed') ? 'LISTED = set(LISTED_ROWS)\n' : ''),
    body.replace(/^(?=def keep_rows)/m, () => keep),
  ].join('\n');
}
