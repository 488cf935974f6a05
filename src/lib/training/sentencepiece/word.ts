import { wordStrings } from '../tokens';
import type { Algorithm } from '../types';
import { chooseAlphabet } from './alphabet';
import { roomForPieces, withReserved } from './pieces';

const logFloat32 = (value: number) => Math.fround(Math.log(Math.fround(value)));

export const trainSentencePieceWord: Algorithm = (run) => {
  const { trainer, options, report, wordCounts } = run;
  trainer.dropUnknownWords(chooseAlphabet(run).letterOf);
  report({ phase: 'ranking', done: 0, total: 0 });
  trainer.sortWords();
  const words = trainer.firstWords(roomForPieces(options));
  // The dropped words count in the total too.
  const logTotal = logFloat32(wordCounts.reduce((sum, count) => sum + count, 0));
  return withReserved(
    options,
    wordStrings(words),
    words.counts.map((count) => logFloat32(count) - logTotal),
  );
};
