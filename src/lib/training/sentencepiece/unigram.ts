// Starts from many pieces, and by turns estimates their probabilities and drops the least useful.
import type { Algorithm, TrainingRun } from '../types';
import { spellWithAlphabet } from './alphabet';
import { roomForPieces, withReserved } from './pieces';

// The reference's defaults, under its names.
const SEED_SENTENCEPIECE_SIZE = 1_000_000;
const NUM_SUB_ITERATIONS = 2;
const SHRINKING_FACTOR = 0.75;
/** Pruning stops this far above the vocabulary size, and the lowest scores go last. */
const SIZE_MARGIN = 1.1;
/** Keeps apart the scores of characters that training gave none. */
const SCORE_STEP = 0.0001;

function shrink({ trainer, options, report }: TrainingRun): void {
  const desiredCount = Math.floor(options.vocabSize * SIZE_MARGIN);
  for (let round = 1; ; round++) {
    for (let iteration = 0; iteration < NUM_SUB_ITERATIONS; iteration++) trainer.estimateScores();
    if (trainer.pieceCount <= desiredCount) return;
    const roundsLeft = Math.ceil(Math.log(desiredCount / trainer.pieceCount) / Math.log(SHRINKING_FACTOR));
    report({ phase: 'pruning', done: round, total: round + roundsLeft });
    trainer.prunePieces(Math.max(desiredCount, Math.floor(trainer.pieceCount * SHRINKING_FACTOR)));
  }
}

export const trainUnigram: Algorithm = (run) => {
  const { trainer, options, report } = run;
  // Sums of floats depend on their order, which must not depend on how the words were counted.
  trainer.sortWords();
  const { characters } = spellWithAlphabet(run);
  report({ phase: 'seeding', done: 0, total: 0 });
  trainer.seedPieces(Math.max(SEED_SENTENCEPIECE_SIZE, options.vocabSize));
  shrink(run);

  const byScore = ([, a]: [string, number], [, b]: [string, number]) => b - a;
  const spell = (letterIds: number[]) => letterIds.map((id) => characters[id]).join('');
  const learned = new Map(
    trainer
      .pieces()
      .map(({ letterIds, score }): [string, number] => [spell(letterIds), score])
      .sort(byScore),
  );
  let fallbackScore = ([...learned.values()].at(-1) ?? 0) - SCORE_STEP;
  const chosen = new Map(
    characters.map((character) => [character, learned.get(character) ?? (fallbackScore += SCORE_STEP)]),
  );
  const room = roomForPieces(options);
  for (const [piece, score] of learned) if (chosen.size < room) chosen.set(piece, score);

  const sorted = [...chosen].sort(byScore);
  return withReserved(
    options,
    sorted.map(([piece]) => piece),
    sorted.map(([, score]) => score),
  );
};
