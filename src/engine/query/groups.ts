import { AppError } from '../../lib/errors';
import { plural } from '../../lib/format';
import type { FigureColumn } from '../../lib/group/figures';
import { isGroupable, isMeasurable, type GroupKey } from '../../lib/group/group-key';
import { mergeGroups, type Groups, type GroupSpec } from '../../lib/group/groups';
import type { GroupBy } from '../../lib/recipe/view';
import type { Column } from '../../lib/value';
import { jobsOf } from '../../workers/protocol';
import { columnsNamed } from '../columns/all';
import { freeColumnName, needColumns, type ComputedColumn } from '../columns/column';
import { paced } from '../core/pacing';
import { scanColumns } from '../core/scan';
import type { Task } from '../core/task';
import { exportName } from '../export/rows';
import type { ExportSource } from '../export/source';
import type { Scope } from '../work';
import { needView, selection } from './selection';

const jobs = jobsOf<typeof import('../../workers/jobs/group')>('group');

const PARTIAL_INTERVAL_MS = 250;

export interface Grouped {
  spec: GroupSpec;
  /** The one grouped by. */
  column: Column;
  groups: Groups;
  /** The rows that the groups cover, and those of the view. */
  coveredCount: number;
  rowCount: number;
}

/** Starts workers while the user is still choosing. */
export const groupsWarmUp: Task<void> = {
  key: ['groups warm-up'],
  keep: 'never',
  run: async ({ workers }) => workers.pool.prepare(jobs.prepare, null),
};

/** The column that holds each row's tokens: the computed one, if there is a tokenizer. */
export const tokensColumn = (scope: Scope): ComputedColumn | undefined =>
  columnsNamed(scope, [freeColumnName(scope.table, 'tokens')])[0];

/** The rows of the view, by group. With `withTokens`, it waits until they are counted. */
export function grouped(scope: Scope, { column: name, measures = [] }: GroupBy, withTokens: boolean): Task<Grouped> {
  const query = { ...scope.recipe.query, sort: undefined };
  const tokens = withTokens ? tokensColumn(scope) : undefined;
  const spec: GroupSpec = {
    column: name,
    measures: [
      ...(tokens ? [{ column: tokens.name, spread: false }] : []),
      ...measures.map((column) => ({ column, spread: true })),
    ],
  };
  const names = [...new Set([name, ...spec.measures.map(({ column }) => column)])];
  const computed = columnsNamed(scope, names);
  return {
    key: ['groups', selection(scope, query).key, spec, computed.map(({ values }) => values.key)],
    async run(context) {
      const { table, ascending } = await needView(context, scope, query);
      function find(wanted: string, fits: typeof isGroupable, reason: string): Column {
        const found = [...table.columns, ...computed].find((other) => other.name === wanted);
        if (found && fits(found.type)) return { name: wanted, type: found.type, typeName: found.typeName };
        throw new AppError({
          subject: wanted,
          reason: found ? reason : 'There is no such column.',
          advice: 'Choose another.',
        });
      }
      const column = find(name, isGroupable, 'Its values cannot be grouped by.');
      for (const measure of measures) find(measure, isMeasurable, 'It holds no numbers.');

      let groups: Groups | undefined;
      const none = { keys: [], rowCounts: [], measures: [] };
      const current = (): Grouped => ({
        spec: groups ? spec : { ...spec, measures: [] },
        column,
        groups: groups ?? none,
        coveredCount: groups?.rowCounts.reduce((sum, count) => sum + count, 0) ?? 0,
        rowCount: ascending?.length ?? table.rowCount,
      });
      const show = paced(PARTIAL_INTERVAL_MS, context.signal, () => context.partial(current()));
      await scanColumns(context, names, {
        table,
        derived: await needColumns(context, computed),
        rowIds: ascending,
        label: `Grouping by ${name}`,
        // Floats are then added in one order, and give one sum.
        ordered: true,
        job: jobs.ofPartition,
        input: spec,
        onResult(part) {
          groups = mergeGroups(spec, groups, part);
          show();
        },
      });
      return current();
    },
  };
}

/** The groups in this order, with their figures. */
export function groupsSource(
  scope: Scope,
  { column, groups }: Grouped,
  figures: FigureColumn[],
  order: number[],
): ExportSource {
  const { name, type } = column;
  const named = (key: GroupKey) =>
    type.kind === 'label' && key !== null ? (type.names[Number(key)] ?? `${key}`) : key;
  return {
    scope,
    name: exportName(scope, 'groups'),
    label: plural(order.length, 'group'),
    rowCount: order.length,
    async *batches({ workers, signal }) {
      const columns = [{ name, values: groups.keys.map(named) }, ...figures];
      const ordered = columns.map((each) => ({ name: each.name, values: order.map((group) => each.values[group]!) }));
      yield await workers.pool.run(jobs.toBatch, ordered, { signal });
    },
  };
}
