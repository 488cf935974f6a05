// Sorts a query's parts into the steps that run them. Pure and cheap: the page calls it on every change.
import type { FilterOf, Query, Sample, Sort } from '../recipe/query';
import type { Column } from '../table/value';
import { filterProblem } from './conditions';
import type { Conditions, RowFilter } from './match';
import { patternProblem } from './pattern';
import { isSearchable, noSuchField, typeAt } from './targets';

/** Whether a row's value occurs once in the table, or else whether this is the first row that has it. */
export const OCCURRENCE = { only: 0, first: 1, later: 2 };

export interface DerivedState extends Column {
  complete: boolean;
  hidden?: boolean;
}

export interface QueryPlan {
  /** What needs the table's own bytes. It is apart from the rest, so that a change there does not read them again. */
  scan?: Conditions;
  derivedFilters: RowFilter[];
  duplicates: FilterOf<'duplicates'>[];
  sample?: Sample;
  sort?: Sort;
  /** What is wrong with the search, which is then left out. */
  searchProblem?: string;
  /** What is wrong with filters or the sort, which are then left out. */
  problems: string[];
  /** Columns that the query names, which are not there or not finished. */
  awaited: string[];
}

export const conditionColumns = ({ search, filters }: Conditions): string[] =>
  Array.from(new Set([...(search?.columns ?? []), ...filters.map(({ column }) => column)]));

export const runsRegex = ({ search, filters }: Conditions): boolean =>
  Boolean(search?.pattern.regex) || filters.some((filter) => filter.kind === 'contains' && filter.regex);

export function planQuery(query: Query, stored: readonly Column[], derived: readonly DerivedState[]): QueryPlan {
  const plan: QueryPlan = { derivedFilters: [], duplicates: [], sample: query.sample, problems: [], awaited: [] };
  const finished = [...stored, ...derived.filter(({ complete }) => complete)];
  const named = <Item extends Column>(columns: readonly Item[], name: string) =>
    columns.find((column) => column.name === name);
  /** The column, if it can be used now. */
  const need = (name: string) => {
    const column = named(finished, name);
    if (!column && !plan.awaited.includes(name)) plan.awaited.push(name);
    return column;
  };

  const scan: Conditions = { filters: [] };
  if (query.search) {
    const pattern = { text: query.search, regex: query.regex, matchCase: query.matchCase };
    const everywhere = finished.filter((column) => isSearchable(column.type) && !named(derived, column.name)?.hidden);
    const columns = query.searchColumns?.length ? query.searchColumns.filter(need) : everywhere.map(({ name }) => name);
    plan.searchProblem = patternProblem(pattern);
    if (!plan.searchProblem) scan.search = { pattern, columns };
  }

  for (const filter of query.filters) {
    // A filter on an unfinished column already holds for the rows that have their value.
    const column = need(filter.column) ?? (filter.kind === 'duplicates' ? undefined : named(derived, filter.column));
    if (!column) continue;
    const problem = filterProblem(filter, column);
    if (problem) plan.problems.push(problem);
    else if (filter.kind === 'duplicates') plan.duplicates.push(filter);
    else (named(stored, filter.column) ? scan.filters : plan.derivedFilters).push(filter);
  }
  if (scan.search || scan.filters.length > 0) plan.scan = scan;

  const sortColumn = query.sort && need(query.sort.column);
  if (query.sort && sortColumn) {
    if (typeAt(sortColumn.type, query.sort.path)) plan.sort = query.sort;
    else plan.problems.push(noSuchField(query.sort).message);
  }
  return plan;
}
