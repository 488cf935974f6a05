import { lossCounter } from './loss';
import { paddedWidth } from './order';
import { frameOf, planSequences, type Plan } from './plan';
import type { Rules } from './rules';
import type { TokenScan } from './scan';
import { separatesDocuments } from './settings';
import { Trimmer } from './trim';

/** One pass over the rows, all ranks together. */
export interface SequenceFigures {
  sequenceCount: number;
  /** The ones of `attention_mask`, and its zeros. */
  realTokens: number;
  paddingTokens: number;
  /** The labels other than -100. */
  trainedTokens: number;
}

/** The tokens of every batch of every rank, padding included. */
function countCells({ lengths, order }: Plan, rules: Rules): number {
  if (rules.padding === 'length') return lengths.length * rules.length;
  const { ranks } = rules;
  const step = ranks * (rules.padding === 'none' ? 1 : rules.batchSize);
  let cells = 0;
  for (let stepStart = 0; stepStart < lengths.length; stepStart += step) {
    const stepEnd = Math.min(stepStart + step, lengths.length);
    for (let first = stepStart; first < Math.min(stepStart + ranks, stepEnd); first++) {
      let longest = 0;
      let size = 0;
      for (let at = first; at < stepEnd; at += ranks, size++)
        longest = Math.max(longest, lengths[order ? order[at]! : at]!);
      cells += size * paddedWidth(longest, rules);
    }
  }
  return cells;
}

function countTrained(scan: TokenScan, { documents, starts, ends }: Plan, rules: Rules, realTokens: number): number {
  const masksFirst = separatesDocuments(rules.strategy);
  if (rules.loss === 'all') return masksFirst ? realTokens - documents.length : realTokens;
  const countLoss = lossCounter(scan, rules.loss);
  const trimmer = new Trimmer(scan, rules);
  let trained = 0;
  for (let piece = 0; piece < documents.length; piece++) {
    const document = documents[piece]!;
    const end = ends[piece]!;
    const start = starts[piece]! + (masksFirst ? 1 : 0);
    trimmer.read(document);
    const frame = frameOf(starts[piece]!, end, trimmer, rules);
    trained += countLoss(document, Math.max(start, frame[0]), Math.min(end, frame[1]));
    // Closing special tokens are learned if the token before them is.
    const closing = end - Math.max(start, frame[1]);
    if (closing > 0 && frame[1] > frame[0]) trained += closing * countLoss(document, frame[1] - 1, frame[1]);
  }
  return trained;
}

export function sequenceFigures(scan: TokenScan, rowIds: Uint32Array, rules: Rules): SequenceFigures {
  const plan = planSequences(scan, rowIds, rules);
  let realTokens = 0;
  for (let sequence = 0; sequence < plan.lengths.length; sequence++) realTokens += plan.lengths[sequence]!;
  return {
    sequenceCount: plan.lengths.length,
    realTokens,
    paddingTokens: countCells(plan, rules) - realTokens,
    trainedTokens: countTrained(scan, plan, rules, realTokens),
  };
}
