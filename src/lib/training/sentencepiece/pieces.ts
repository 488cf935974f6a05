import type { TrainingOptions } from '../../recipe/training';
import { reservedTokens } from '../options';
import type { Vocabulary } from '../types';

/** How many pieces training may add to the reserved ones. */
export const roomForPieces = (options: TrainingOptions): number => options.vocabSize - reservedTokens(options).length;

/** Puts the reserved tokens, which score 0, before the learned pieces. */
export function withReserved(options: TrainingOptions, pieces: string[], pieceScores: ArrayLike<number>): Vocabulary {
  const reserved = reservedTokens(options);
  const scores = new Float32Array(reserved.length + pieces.length);
  scores.set(pieceScores, reserved.length);
  return { tokens: reserved.concat(pieces), scores };
}
