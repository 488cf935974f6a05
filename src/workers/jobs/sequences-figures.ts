import { auditRows, findingsByRow, type Audit } from '../../lib/sequences/audit';
import { sequenceFigures, type SequenceFigures } from '../../lib/sequences/figures';
import { summarizeLengths, type AddedTokens, type LengthSummary } from '../../lib/sequences/lengths';
import type { Rules } from '../../lib/sequences/rules';
import type { TokenScan } from '../../lib/sequences/scan';
import type { Settings } from '../../lib/sequences/settings';
import { heldRows, type HeldRows } from '../held-scan';
import type { JobContext } from '../protocol';

export type Figures = Audit & SequenceFigures;

export function lengths({ rows, input }: { rows: HeldRows; input: AddedTokens & Pick<Settings, 'shuffle' | 'seed'> }): LengthSummary {
  const { scan, rowIds } = heldRows(rows, input);
  return summarizeLengths(scan, rowIds, input);
}

export function figures({ rows, input: rules }: { rows: HeldRows; input: Rules }): Figures {
  const { scan, rowIds } = heldRows(rows, rules);
  return { ...auditRows(scan, rowIds, rules), ...sequenceFigures(scan, rowIds, rules) };
}

export function findings({ scan, rules }: { scan: TokenScan; rules: Rules }, { transfer }: JobContext): Uint32Array {
  const values = findingsByRow(scan, rules);
  transfer(values.buffer);
  return values;
}
