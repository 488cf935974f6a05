import type { Estimate } from '../../lib/evals/statistics';
import type { Side } from '../../lib/evals/sides';
import type { Filter } from '../../lib/recipe/query';

/** Three decimals suit a share. Larger and smaller scores keep their leading digits. */
export function spellScore(value: number | undefined): string {
  if (value === undefined || Number.isNaN(value)) return '–';
  const size = Math.abs(value);
  const text = size > 0 && size < 0.0005 ? value.toExponential(1) : value.toFixed(size >= 100 ? 1 : 3);
  return text.replace(/^-/, '−');
}

export const spellChange = (value: number | undefined): string => (value && value > 0 ? '+' : '') + spellScore(value);

export function spellEstimate({ mean, standardError }: Estimate, spell = spellScore): string {
  return Number.isNaN(standardError) ? spell(mean) : `${spell(mean)} ± ${spellScore(standardError)}`;
}

export const SIDE_NAMES = ['Baseline', 'Candidate'] as const;

export const sideFilter = (...sides: Side[]): Filter => ({
  kind: 'oneOf',
  column: 'log',
  values: sides.flatMap(({ runs }) => runs.map(({ path }) => path)),
});
