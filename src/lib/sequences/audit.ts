import { FINDING_BITS, FLAG, FlagCounter, STARTS_WITH_BOS, type FindingId } from './flags';
import { lossCounter } from './loss';
import { specialCountOf, type Rules } from './rules';
import { rowCountOf, type TokenScan } from './scan';
import { Trimmer } from './trim';

/** What the settings do to the rows, whatever their order. The three token counts add up to the rows' total. */
export interface Audit {
  rowCount: number;
  keptTokens: number;
  cutTokens: number;
  skippedTokens: number;
  /** Rows by the reason that they give no sequence. */
  skipped: Partial<Record<FindingId, number>>;
  /** Rows by finding. */
  findings: Partial<Record<FindingId, number>>;
}

/** Returns a function that gives the findings of the document that `trimmed` has just read, and did not skip. */
function findingsReader(scan: TokenScan, rules: Rules, trimmed: Trimmer): (document: number) => number {
  const { eosId, bosId } = rules;
  const countLoss = lossCounter(scan, rules.loss);
  const addsBos = bosId !== undefined && rules.prefixIds.at(-1) === bosId;
  // A query that stops at an end token is not meant to have an EOS.
  const expectsEos = eosId !== undefined && rules.endId === undefined;
  const addsEos = eosId !== undefined && rules.suffixIds.includes(eosId);
  const eosPresent = rules.padId === eosId ? FLAG.eosMasked : 0;
  const mostWithSuffix = rules.strategy === 'bfd' ? rules.length - specialCountOf(rules) : Infinity;
  const hasAnswers = scan.answers.length > 0;

  function eosFinding(document: number, count: number): number {
    if (addsEos) return trimmed.end - trimmed.start > mostWithSuffix ? FLAG.eosCut : eosPresent;
    const position = trimmed.bodyCount > count ? count : scan.eosPositions[document]!;
    if (position < 0) return FLAG.eosMissing;
    return position < trimmed.keptEnd ? eosPresent : FLAG.eosCut;
  }

  return (document) => {
    const { keptStart, keptEnd } = trimmed;
    const count = scan.counts[document]!;
    let flags = 0;
    if (keptStart > 0 || keptEnd < count) flags |= FLAG.cut;
    if (hasAnswers) {
      const start = scan.answers[2 * document]!;
      const end = scan.answers[2 * document + 1]!;
      const kept = Math.min(end, keptEnd) - Math.max(start, keptStart);
      if (end > start && kept < end - start) flags |= kept > 0 ? FLAG.answerPartlyCut : FLAG.answerCut;
    }
    if (countLoss(document, keptStart, keptEnd) === 0) flags |= FLAG.nothingToLearn;
    if (addsBos && keptStart === 0 && scan.flags[document]! & STARTS_WITH_BOS) flags |= FLAG.doubledBos;
    return expectsEos ? flags | eosFinding(document, count) : flags;
  };
}

/** `rowFlags`, if given, receives each row's findings by row id. */
export function auditRows(scan: TokenScan, rowIds: Uint32Array, rules: Rules, rowFlags?: Uint32Array): Audit {
  const { documentsPerRow, counts } = scan;
  const trimmer = new Trimmer(scan, rules);
  const readFindings = findingsReader(scan, rules, trimmer);
  const [findings, skipped] = [new FlagCounter(), new FlagCounter()];
  let [keptTokens, usedTokens, skippedTokens] = [0, 0, 0];
  for (let at = 0; at < rowIds.length; at++) {
    const first = rowIds[at]! * documentsPerRow;
    let flags = 0;
    let firstReason = 0;
    for (let document = first; document < first + documentsPerRow; document++) {
      const count = counts[document]!;
      const reason = trimmer.read(document);
      flags |= scan.flags[document]! | (reason || readFindings(document));
      if (reason === 0) {
        usedTokens += count;
        keptTokens += Math.min(trimmer.keptEnd, count) - trimmer.keptStart;
      } else {
        skippedTokens += count;
        firstReason ||= reason;
      }
    }
    flags &= FINDING_BITS;
    findings.add(flags);
    skipped.add(firstReason);
    if (rowFlags) rowFlags[rowIds[at]!] = flags;
  }
  return {
    rowCount: rowIds.length,
    keptTokens,
    cutTokens: usedTokens - keptTokens,
    skippedTokens,
    skipped: skipped.result(),
    findings: findings.result(),
  };
}

/** The values of the `findings` column. */
export function findingsByRow(scan: TokenScan, rules: Rules): Uint32Array<ArrayBuffer> {
  const rowFlags = new Uint32Array(rowCountOf(scan));
  auditRows(
    scan,
    rowFlags.map((_, rowId) => rowId),
    rules,
    rowFlags,
  );
  return rowFlags;
}
