import { rowHash } from '../src/lib/random';

/** Every character that Python's `\s` matches, less the newline, and some that only look as if it would. */
const GAPS = Array.from(
  '\t\v\f\r\x1c\x1d\x1e\x1f\x85\xa0\u1680\u2000\u200a\u2028\u2029\u202f\u205f\u3000\ufeff\u200b\u180e',
);
const SYLLABLES = ['ka', 'to', 'mi', 'ren', 'sol', 'ü', 'an', 'é', 'or', 'ﬁ', '7', '東'];

/** Made-up pages with all that the prose rules turn on: headings, indents, odd spaces, and paragraphs at the length limit. */
export function wikiPages(count: number): string[] {
  let draws = 0;
  const below = (limit: number) => rowHash(1, draws++) % limit;
  const times = (most: number, make: () => string) => Array.from({ length: 1 + below(most) }, make);
  const word = () => times(3, () => SYLLABLES[Math.min(below(SYLLABLES.length), below(SYLLABLES.length))]!).join('');
  const gap = () => (below(12) === 0 ? GAPS[below(GAPS.length)]! : below(30) === 0 ? '  ' : ' ');
  const line = () =>
    (below(8) === 0 ? gap() : '') +
    times(24, () => word() + gap())
      .join('')
      .slice(0, below(2) ? -1 : undefined);
  // Twelve fields, in 4,192 or 4,193 code points, which are twice as many UTF-16 units.
  const longParagraph = () => 'a '.repeat(11) + '𝒳'.repeat(4170 + below(2));
  const paragraph = () => (below(60) === 0 ? longParagraph() : times(3, line).join('\n'));
  return Array.from({ length: count }, () =>
    times(6, () => paragraph() + '\n'.repeat(2 + Number(below(5) === 0) * below(3))).join(''),
  );
}
