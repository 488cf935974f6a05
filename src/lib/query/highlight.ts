import type { Query } from '../recipe/query';
import { compilePattern, patternProblem } from './pattern';

type Span = [start: number, end: number];

/**
 * Finds the first `limit` matches of the search in a text of a column, as UTF-16 positions.
 * With `query.regex` it runs the user's expression, so it must then be called in a worker that can be killed.
 */
export function highlighter(query: Query): (column: string, text: string, limit: number) => Span[] {
  const { search, regex, matchCase, searchColumns } = query;
  const pattern = { text: search, regex, matchCase };
  if (!search || patternProblem(pattern)) return () => [];
  const expression = compilePattern(pattern, 'g');
  return (column, text, limit) => {
    const spans: Span[] = [];
    if (limit <= 0 || (searchColumns?.length && !searchColumns.includes(column))) return spans;
    for (const { index, 0: match } of text.matchAll(expression)) {
      if (match && spans.push([index, index + match.length]) >= limit) break;
    }
    return spans;
  };
}
