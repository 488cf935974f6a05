// The reference searches only its commonest pairs, and refreshes them every 100 merges. We search them all.
import { learnMerges } from '../merge-loop';
import { TokenList } from '../tokens';
import type { Algorithm } from '../types';
import { spellWithAlphabet } from './alphabet';
import { roomForPieces, withReserved } from './pieces';

export const trainSentencePieceBpe: Algorithm = (run) => {
  const { characters, letterCount } = spellWithAlphabet(run);
  const list = new TokenList(characters);
  learnMerges(run, { list, targetSize: roomForPieces(run.options), letterCount, shortestWinsTies: true });
  const pieces = list.tokens.slice(characters.length).concat(characters);
  return withReserved(
    run.options,
    pieces,
    pieces.map((_, rank) => -rank),
  );
};
