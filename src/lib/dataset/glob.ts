// Patterns as `datasets` reads them: `*`, `?`, `[…]` and `**`, and no braces or groups. They come from a README, so
// they are matched without regular expressions, which a pattern of many stars could keep busy for ever.
import type { TableFile } from '../table/types';
import { baseName, hiddenPartCount, isReserved, specialFolderCount } from './paths';

type Token<Item> = 'any run' | ((item: Item) => boolean);

/** On a mismatch only the latest run grows, which is enough, and takes quadratic time at worst. */
function matches<Item>(tokens: Token<Item>[], items: ArrayLike<Item>): boolean {
  let [next, at, runToken, runEnd] = [0, 0, -1, 0];
  while (at < items.length) {
    const token = tokens[next];
    if (token === 'any run') [runToken, runEnd] = [next++, at];
    else if (token?.(items[at]!)) [next, at] = [next + 1, at + 1];
    else if (runToken < 0) return false;
    else [next, at] = [runToken + 1, ++runEnd];
  }
  return tokens.slice(next).every((token) => token === 'any run');
}

function characterToken(text: string): Token<string> {
  if (text === '*') return 'any run';
  if (text === '?') return () => true;
  if (text.length <= 2) return (character) => character === text;
  const negated = text[1] === '!';
  const ranges = [...text.slice(negated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gsu)];
  return (character) => ranges.some(([, low, high]) => character >= low! && character <= (high ?? low!)) !== negated;
}

function segmentToken(segment: string): Token<string> {
  if (segment === '**') return 'any run';
  const tokens = (segment.match(/\[!?\]?[^\]]*\](?<=...)|./gsu) ?? []).map(characterToken);
  return (name) => matches(tokens, Array.from(name));
}

/** Hidden files, `__*` folders and reserved names match only where the pattern names them. */
export function glob(files: readonly TableFile[], given: string): TableFile[] {
  const segments = given.split('/').filter((segment) => segment !== '' && segment !== '.');
  const pattern = segments.join('/');
  const tokens = (segments.at(-1) === '**' ? [...segments, '*'] : segments).map(segmentToken);
  const literalStart = /^[^*?[]*/.exec(pattern)![0];
  return files.filter(
    ({ path }) =>
      path.startsWith(literalStart) &&
      matches(tokens, path.split('/')) &&
      hiddenPartCount(path) === hiddenPartCount(pattern) &&
      specialFolderCount(path) === specialFolderCount(pattern) &&
      (!isReserved(path) || baseName(path) === baseName(pattern)),
  );
}
