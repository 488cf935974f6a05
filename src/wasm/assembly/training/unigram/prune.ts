// Drops the pieces whose loss would cost the corpus the least likelihood, by SentencePiece's approximation of that cost.
import { newRecords, Records } from '../memory';
import { cellCount, cells } from '../spelling';
import {
  addCandidate,
  clearCounts,
  endOfWord,
  isKept,
  longestPieceAt,
  maxWordLength,
  Piece,
  pieces,
  selectPieces,
  shareUnknownCount,
} from './pieces';

/** The best way to spell the rest of a string, from one of its letters. */
@unmanaged
class Step {
  score: f64;
  piece: Piece;
}

let steps = changetype<Records<Step>>(0);

/** Finds the best spelling of `length` cells with pieces of at most `maxLength`, and returns its score. */
function findBestPath(start: u32, length: u32, maxLength: u32): f64 {
  steps.at(length).score = 0;
  for (let position = length; position-- > 0;) {
    const step = steps.at(position);
    const room = min(maxLength, length - position);
    step.score = -Infinity;
    for (let piece = pieces.at(longestPieceAt[start + position]); ; piece = pieces.at(piece.prefix)) {
      if (piece.length > room) continue;
      const score = piece.score + steps.at(position + piece.length).score;
      if (score > step.score) {
        step.score = score;
        step.piece = piece;
      }
      if (piece.length == 1) break;
    }
  }
  return steps.at(0).score;
}

/** Counts each piece's uses in the best spelling of the corpus, and returns their sum. */
function countBestUses(): f64 {
  let total: f64 = 0;
  clearCounts();
  for (let start: u32 = 1, end = start; start < cellCount; start = end + 1) {
    end = endOfWord(start);
    findBestPath(start, end - start, u32.MAX_VALUE);
    const weight = f64(cells.at(start).weight);
    for (let position: u32 = 0; position < end - start; position += steps.at(position).piece.length) {
      steps.at(position).piece.count += weight;
      total += weight;
    }
  }
  shareUnknownCount();
  return total;
}

/** The log likelihood that is lost if every use of the piece becomes the path in `steps`. */
function lossWithout(piece: Piece, total: f64): f64 {
  let partCount: f64 = 0;
  let logCounts: f64 = 0;
  for (let position: u32 = 0; position < piece.length; position += steps.at(position).piece.length) {
    logCounts += Math.log(steps.at(position).piece.count + piece.count);
    partCount++;
  }
  const newTotal = total + piece.count * (partCount - 1);
  return piece.count * (Math.log(piece.count / total) - (logCounts - partCount * Math.log(newTotal)));
}

/** Keeps at most `targetCount` pieces, or all the letters in use if those are more. */
export function prunePieces(targetCount: u32): void {
  if (changetype<usize>(steps) == 0) steps = newRecords<Step>(maxWordLength + 1);
  const total = countBestUses();
  let letterCount: u32 = 0;
  for (let index: u32 = 1; index < pieces.length; index++) {
    const piece = pieces.at(index);
    if (piece.count == 0) continue;
    if (piece.length == 1) {
      isKept[index] = true;
      letterCount++;
    } else if (findBestPath(piece.start, piece.length, piece.length - 1) <= piece.score) {
      addCandidate(index, lossWithout(piece, total));
    }
  }
  selectPieces(targetCount - min(letterCount, targetCount));
}
