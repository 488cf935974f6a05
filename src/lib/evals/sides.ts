import type { EvalSettings } from '../recipe/evals';
import type { OpenRun } from './run';
import { groupBy } from './statistics';

/** What can be compared: one log, or all the logs of a model. */
export interface Side {
  key: string;
  label: string;
  runs: OpenRun[];
}

export function listSides(runs: readonly OpenRun[]): Side[] {
  const models = Array.from(groupBy(runs, (run) => run.model)).filter(([, own]) => own.length > 1);
  return [
    ...runs.map((run) => ({ key: `log:${run.path}`, label: run.path, runs: [run] })),
    ...models.map(([model, own]) => ({ key: `model:${model}`, label: `${model} (${own.length} logs)`, runs: own })),
  ];
}

/** Whether a log is on both sides, which would compare it with itself. */
export const overlap = (a: Side, b: Side): boolean => a.runs.some((run) => b.runs.includes(run));

/**
 * The baseline, and the candidate if there is one. By default the candidate is the last log that has another of its
 * task, so a log that was just dropped is compared at once.
 */
export function chooseSides(sides: readonly Side[], settings: EvalSettings): Side[] {
  const logs = sides.filter(({ runs }) => runs.length === 1);
  const others = (side: Side) => logs.filter((other) => !overlap(side, other));
  const peers = (side: Side) =>
    others(side).filter((other) => side.runs.some(({ task }) => task === other.runs[0]!.task));
  const named = (key?: string) => sides.find((side) => side.key === key);

  const wanted = named(settings.candidate);
  const anchor = wanted ?? logs.findLast((side) => peers(side).length > 0);
  const baseline = named(settings.baseline) ?? (anchor && (peers(anchor)[0] ?? others(anchor)[0])) ?? sides[0];
  if (!baseline) return [];
  const candidate = wanted && !overlap(wanted, baseline) ? wanted : (peers(baseline).at(-1) ?? others(baseline).at(-1));
  return candidate ? [baseline, candidate] : [baseline];
}

/** The side's share of a list that has an item for each row. */
export function rowsOf<Row>(runs: readonly OpenRun[], rows: readonly Row[]): Row[] {
  return runs.flatMap(({ rowStart, rowEnd }) => rows.slice(rowStart, rowEnd));
}

export interface SettingChange {
  name: string;
  /** JSON. A side of several logs gives each value that it has. Absent where the setting is. */
  baseline?: string;
  candidate?: string;
}

export function differingSettings(baseline: Side, candidate: Side): SettingChange[] {
  const names = new Set([...baseline.runs, ...candidate.runs].flatMap((run) => Array.from(run.settings.keys())));
  const spell = ({ runs }: Side, name: string) =>
    Array.from(new Set(runs.flatMap((run) => run.settings.get(name) ?? [])))
      .sort()
      .join(' | ') || undefined;
  return Array.from(names, (name) => ({
    name,
    baseline: spell(baseline, name),
    candidate: spell(candidate, name),
  })).filter((change) => change.baseline !== change.candidate);
}
