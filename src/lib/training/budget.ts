import type { MemoryBudget } from '../../wasm/training/instance';
import { AppError } from '../errors';
import { formatBytes } from '../format';
import { memoryBudgetBytes } from '../limits';

/** The rest of the app's budget is for the open table, and for the word counts on their way between workers. */
const TRAINING_SHARE = 0.75;

export function trainingBudget(byteCount = memoryBudgetBytes() * TRAINING_SHARE): MemoryBudget {
  return {
    byteCount,
    exceeded() {
      throw new AppError({
        reason: `Training stopped, because the distinct words of this corpus do not fit in the memory it may use (at most ${formatBytes(byteCount)}).`,
        advice: 'Train on a sample, or choose a pre-tokenizer that makes shorter words.',
        code: 'memory-budget',
      });
    },
  };
}
