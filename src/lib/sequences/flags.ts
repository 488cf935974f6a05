/** The bits of the `findings` column. Saved filters hold these values, so a bit never changes its meaning. */
export const FLAG = {
  answerCut: 1 << 0,
  answerPartlyCut: 1 << 1,
  nothingToLearn: 1 << 2,
  doubledBos: 1 << 3,
  eosMissing: 1 << 4,
  eosCut: 1 << 5,
  eosMasked: 1 << 6,
  templateError: 1 << 7,
  droppedContent: 1 << 8,
  specialInContent: 1 << 9,
  unknownTokens: 1 << 10,
  emptyText: 1 << 11,
  nullCell: 1 << 12,
  roleOrder: 1 << 13,
  noAssistant: 1 << 14,
  promptChanged: 1 << 15,
  duplicate: 1 << 16,
  overlap: 1 << 17,
  maskUnknown: 1 << 18,
  unreadable: 1 << 19,
  cut: 1 << 20,
  noStartToken: 1 << 21,
  noEndToken: 1 << 22,
} as const;

export type FindingId = keyof typeof FLAG;

/** Notes of the scan that are not findings by themselves. */
export const STARTS_WITH_BOS = 1 << 28;
export const NO_TEXT = 1 << 29;
export const FINDING_BITS = STARTS_WITH_BOS - 1;

/** Counts, for each finding, the rows that have it. */
export class FlagCounter {
  readonly #counts = new Uint32Array(32);

  add(flags: number, rowCount: number): void {
    for (let rest = flags; rest !== 0; rest &= rest - 1) this.#counts[Math.clz32(rest & -rest)]! += rowCount;
  }

  /** Only the findings that some row has. */
  result(): Partial<Record<FindingId, number>> {
    const entries = Object.entries(FLAG).map(([id, bit]) => [id, this.#counts[Math.clz32(bit)]!] as const);
    return Object.fromEntries(entries.filter(([, count]) => count > 0));
  }
}
