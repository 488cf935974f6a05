import { FINDING_BITS, FLAG, FlagCounter, STARTS_WITH_BOS, type FindingId } from './flags';
import { Loss, overlap } from './loss';
import { specialCountOf, type Rules } from './rules';
import { rowCountOf, type TokenScan } from './scan';
import { lesser, NO_LIMIT, Trimmer } from './trim';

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

/** All ones if `a < b`, else 0. Whether a row is cut is as good as random, so a branch would be mispredicted. */
const ifBelow = (a: number, b: number): number => (a - b) >> 31;

/** The findings that depend on the settings. */
class FindingsReader {
  readonly #scan: TokenScan;
  readonly #loss: Loss;
  readonly #addsBos: boolean;
  readonly #expectsEos: boolean;
  readonly #addsEos: boolean;
  readonly #eosPresent: number;
  readonly #mostWithSuffix: number;

  constructor(scan: TokenScan, rules: Rules) {
    const { eosId, bosId } = rules;
    this.#scan = scan;
    this.#loss = new Loss(scan, rules);
    this.#addsBos = bosId !== undefined && rules.prefixIds.at(-1) === bosId;
    // A query that stops at an end token is not meant to have an EOS.
    this.#expectsEos = eosId !== undefined && rules.endId === undefined;
    this.#addsEos = eosId !== undefined && rules.suffixIds.includes(eosId);
    this.#eosPresent = rules.padId === eosId ? FLAG.eosMasked : 0;
    this.#mostWithSuffix = rules.strategy === 'bfd' ? rules.length - specialCountOf(rules) : NO_LIMIT;
  }

  /** Of the document that `trimmed` has just read, and did not skip. */
  read(document: number, trimmed: Trimmer): number {
    const scan = this.#scan;
    const { keptStart, keptEnd } = trimmed;
    const count = scan.counts[document]!;
    let flags = (ifBelow(0, keptStart) | ifBelow(keptEnd, count)) & FLAG.cut;
    flags |= ifBelow(this.#loss.countIn(document, keptStart, keptEnd), 1) & FLAG.nothingToLearn;
    if (scan.answers.length > 0) flags |= this.#answerFinding(document, trimmed);
    if (this.#addsBos && scan.flags[document]! & STARTS_WITH_BOS && keptStart === 0) flags |= FLAG.doubledBos;
    return this.#expectsEos ? flags | this.#eosFinding(document, count, trimmed) : flags;
  }

  #answerFinding(document: number, { keptStart, keptEnd }: Trimmer): number {
    const start = this.#scan.answers[2 * document]!;
    const end = this.#scan.answers[2 * document + 1]!;
    const kept = overlap(start, end, keptStart, keptEnd);
    const some = ifBelow(0, kept);
    return ifBelow(kept, end - start) & ((some & FLAG.answerPartlyCut) | (~some & FLAG.answerCut));
  }

  #eosFinding(document: number, count: number, trimmed: Trimmer): number {
    const position = trimmed.bodyCount > count ? count : this.#scan.eosPositions[document]!;
    if (position < 0 && !this.#addsEos) return FLAG.eosMissing;
    const cut = this.#addsEos
      ? ifBelow(this.#mostWithSuffix, trimmed.end - trimmed.start)
      : ~ifBelow(position, trimmed.keptEnd);
    return (cut & FLAG.eosCut) | (~cut & this.#eosPresent);
  }
}

/** Each row stands for as many as its weight, or one. `rowFlags`, if given, receives each row's findings by row id. */
export function auditRows(
  scan: TokenScan,
  { rowIds, weights }: { rowIds: Uint32Array; weights?: Int32Array },
  rules: Rules,
  rowFlags?: Uint32Array,
): Audit {
  const { documentsPerRow, counts } = scan;
  const trimmer = new Trimmer(scan, rules);
  const reader = new FindingsReader(scan, rules);
  const [findings, skipped] = [new FlagCounter(), new FlagCounter()];
  let rowCount = 0;
  let keptTokens = 0;
  let usedTokens = 0;
  let skippedTokens = 0;
  for (let at = 0; at < rowIds.length; at++) {
    const first = rowIds[at]! * documentsPerRow;
    const weight = weights ? weights[at]! : 1;
    let flags = 0;
    let firstReason = 0;
    for (let document = first; document < first + documentsPerRow; document++) {
      const count = counts[document]!;
      const reason = trimmer.read(document);
      flags |= scan.flags[document]! | (reason || reader.read(document, trimmer));
      if (reason === 0) {
        usedTokens += weight * count;
        keptTokens += weight * (lesser(trimmer.keptEnd, count) - trimmer.keptStart);
      } else {
        skippedTokens += weight * count;
        firstReason ||= reason;
      }
    }
    flags &= FINDING_BITS;
    findings.add(flags, weight);
    skipped.add(firstReason, weight);
    rowCount += weight;
    if (rowFlags) rowFlags[rowIds[at]!] = flags;
  }
  return {
    rowCount,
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
  auditRows(scan, { rowIds: rowFlags.map((_, rowId) => rowId) }, rules, rowFlags);
  return rowFlags;
}
