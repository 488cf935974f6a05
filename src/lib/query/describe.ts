// A query's parts in words, for the chips.
import { formatCount } from '../format';
import type { Filter, FilterOf, Scalar, Sort, Target } from '../recipe/query';
import { targetName } from './targets';

const SHOWN_VALUES = 3;

/** Numbers and times speak for themselves; other text is quoted. */
function spell(value: Scalar): string {
  if (typeof value === 'number' && Number.isSafeInteger(value) && Math.abs(value) >= 1e4) return formatCount(value);
  return typeof value === 'string' && !/^(-?PT|[+-])?\d[\d:.TZS+-]*$/.test(value)
    ? JSON.stringify(value)
    : String(value);
}

const subject = (target: Target): string => `${targetName(target)}${target.by ? ' length' : ''}`;

function describeRange(filter: FilterOf<'range'>): string {
  const { min, max, excludeMin, excludeMax } = filter;
  const name = subject(filter);
  if (max === undefined)
    return min === undefined ? `${name} has a value` : `${name} ${excludeMin ? '>' : '≥'} ${spell(min)}`;
  const below = `${name} ${excludeMax ? '<' : '≤'} ${spell(max)}`;
  if (min === undefined) return below;
  return min === max && !excludeMin && !excludeMax
    ? `${name} = ${spell(min)}`
    : `${spell(min)} ${excludeMin ? '<' : '≤'} ${below}`;
}

/** The condition, whether or not it is inverted. */
export function describeCondition(filter: Filter): string {
  if (filter.label) return filter.label;
  const name = targetName(filter);
  switch (filter.kind) {
    case 'range':
      return describeRange(filter);
    case 'oneOf': {
      const { values } = filter;
      const more = values.length > SHOWN_VALUES ? ` and ${formatCount(values.length - SHOWN_VALUES)} more` : '';
      return `${name} ${values.length === 1 ? '=' : 'in'} ${values.slice(0, SHOWN_VALUES).map(spell).join(', ')}${more}`;
    }
    case 'contains':
      return filter.regex ? `${name} matches /${filter.text}/` : `${name} contains ${JSON.stringify(filter.text)}`;
    case 'null':
      return `${name} is null`;
    case 'flags':
      return `${name} has a bit of ${filter.mask}`;
    case 'duplicates':
      return `${name} ${filter.afterFirst ? 'repeats an earlier row' : 'is duplicated'}`;
  }
}

export const describeSort = (sort: Sort): string => `${subject(sort)}, ${sort.descending ? 'descending' : 'ascending'}`;
