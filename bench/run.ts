// `npm run bench -- [suite…]` runs the named files of `suites/`, or all, and keeps each table in `.cache/bench/results/`.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { cpus, loadavg, totalmem } from 'node:os';
import { join } from 'node:path';
import { figureTable, type Figure } from './support/figures';

const RESULTS = '.cache/bench/results';
const all = readdirSync(join(import.meta.dirname, 'suites')).map((file) => file.replace(/\.ts$/, ''));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = chosen.find((name) => !all.includes(name));
if (unknown) throw new Error(`There is no suite named ${unknown}. The suites are ${all.join(', ')}.`);

console.log(`${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`);
mkdirSync(RESULTS, { recursive: true });
for (const name of chosen) {
  console.log(`\n## ${name} (load ${loadavg()[0]!.toFixed(1)} at the start)\n`);
  try {
    const suite = (await import(`./suites/${name}.ts`)) as { default: () => Promise<Figure[]> };
    const table = figureTable(await suite.default());
    console.log(table);
    writeFileSync(join(RESULTS, `${name}.md`), `${table}\n`);
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  }
}
