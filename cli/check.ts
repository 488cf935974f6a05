import { parseArgs } from 'node:util';
import { readWarnings, unchosenWarnings } from '../src/engine/report/inputs';
import { report } from '../src/engine/report/report';
import { countAhead } from '../src/engine/sequences/counts';
import { AppError } from '../src/lib/errors';
import { recipeToAddress } from '../src/lib/recipe/address';
import { activeChecks } from '../src/lib/recipe/curation';
import { reportHtml } from '../src/lib/report/html';
import { reportMarkdown } from '../src/lib/report/markdown';
import { reportText } from '../src/lib/report/text';
import { DEFAULT_PORT } from './environment';
import { commandEngine } from './host';
import { INPUT_OPTIONS, NO_TOKENIZER, openInputs, openTable } from './inputs';
import { byExtension, Outputs } from './outputs';
import { warn } from './progress';

/** By `--fail-on`, the levels that fail. */
const FAILING = new Map([
  ['error', ['error']],
  ['warning', ['error', 'warning']],
  ['never', []],
]);
const REPORT_FORMATS = { html: reportHtml, md: reportMarkdown };

/** Returns the exit code. */
export async function main(args: string[], appFolder: string): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      ...INPUT_OPTIONS,
      json: { type: 'boolean' },
      report: { type: 'string' },
      'fail-on': { type: 'string', default: 'error' },
    },
  });
  const failing = FAILING.get(values['fail-on']);
  if (!failing) throw new AppError({ reason: `--fail-on takes error, warning or never, not “${values['fail-on']}”.` });
  const file =
    values.report === undefined
      ? undefined
      : { path: values.report, spell: byExtension('--report', values.report, REPORT_FORMATS) };

  const engine = commandEngine(appFolder);
  const work = await openInputs(engine, positionals, values);
  // Steps are checked by running them. With none of the three, a pass would say nothing.
  if (!work.tokenizer && work.recipe.steps.every(({ off }) => off) && activeChecks(work.recipe.checks).length === 0)
    throw new AppError(NO_TOKENIZER);
  const outputs = new Outputs(work.paths);
  if (file) outputs.check(file.path);
  // Whatever stops the early count is reported by the whole one.
  const [scope] = await Promise.all([openTable(engine, work), engine.get(countAhead(work)).catch(() => {})]);
  [...readWarnings(scope), ...unchosenWarnings(scope)].forEach(warn);

  const { search, hash } = recipeToAddress({ ...work.recipe, view: { name: work.tokenizer ? 'batches' : 'rows' } });
  const { document, summary, levels } = await engine.get(
    report(scope, `http://127.0.0.1:${DEFAULT_PORT}/${search}${hash}`),
  );
  if (file) await outputs.write(file.path, new Blob([file.spell(document)]));
  outputs.commit();
  process.stdout.write(values.json ? `${JSON.stringify(summary, null, 2)}\n` : reportText(document));
  return levels.some((level) => failing.includes(level)) ? 1 : 0;
}
