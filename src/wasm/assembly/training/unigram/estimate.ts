// One round of expectation and maximization. It works on probabilities, not on their logarithms, which saves an
// exponential for every edge of the lattice; a long word's probability is rescaled before it can underflow.
import { newRecords, Records } from '../memory';
import { cellCount, cells } from '../spelling';
import {
  clearCounts,
  endOfWord,
  isKept,
  longestPieceAt,
  maxWordLength,
  pieces,
  scoreByCount,
  selectPieces,
  shareUnknownCount,
} from './pieces';

/** A place between two letters of the current word. */
@unmanaged
class Boundary {
  /** The probability of the rest of the word is `rest * TINY ** scale`. */
  rest: f64;
  /** How many of the word's occurrences are expected to be cut here. */
  cuts: f64;
  scale: i32;
}

const TINY = 1e-100;
const MIN_EXPECTED_COUNT = 0.5;

let boundaries = changetype<Records<Boundary>>(0);

function rescale(value: f64, steps: i32): f64 {
  for (; steps > 0; steps--) value *= TINY;
  return value;
}

function sumBackward(start: u32, length: u32): void {
  const last = boundaries.at(length);
  last.rest = 1;
  last.scale = 0;
  for (let position = length; position-- > 0;) {
    let sum: f64 = 0;
    let scale = boundaries.at(position + 1).scale;
    for (let piece = pieces.at(longestPieceAt[start + position]); ; piece = pieces.at(piece.prefix)) {
      const after = boundaries.at(position + piece.length);
      if (after.scale < scale) {
        sum = rescale(sum, scale - after.scale);
        scale = after.scale;
      }
      sum += rescale(piece.probability * after.rest, after.scale - scale);
      if (piece.length == 1) break;
    }
    const boundary = boundaries.at(position);
    boundary.rest = sum < TINY ? sum / TINY : sum;
    boundary.scale = sum < TINY ? scale + 1 : scale;
    boundary.cuts = 0;
  }
}

function countForward(start: u32, length: u32): void {
  boundaries.at(0).cuts = cells.at(start).weight;
  for (let position: u32 = 0; position < length; position++) {
    const boundary = boundaries.at(position);
    const share = boundary.cuts / boundary.rest;
    for (let piece = pieces.at(longestPieceAt[start + position]); ; piece = pieces.at(piece.prefix)) {
      const after = boundaries.at(position + piece.length);
      let uses = share * piece.probability * after.rest;
      if (after.scale != boundary.scale) uses *= Math.pow(TINY, after.scale - boundary.scale);
      piece.count += uses;
      after.cuts += uses;
      if (piece.length == 1) break;
    }
  }
}

/** The digamma function, by its asymptotic series. In place of the logarithm, it pushes rare pieces toward zero. */
function digamma(x: f64): f64 {
  let shift: f64 = 0;
  for (; x < 7; x++) shift += 1 / x;
  const inverseSquare = 1 / (x * x);
  const series = inverseSquare * (1.0 / 12 - inverseSquare * (1.0 / 120 - inverseSquare / 252));
  return Math.log(x) - 0.5 / x - series - shift;
}

export function estimateScores(): void {
  if (changetype<usize>(boundaries) == 0) boundaries = newRecords<Boundary>(maxWordLength + 1);
  clearCounts();
  for (let start: u32 = 1, end = start; start < cellCount; start = end + 1) {
    end = endOfWord(start);
    sumBackward(start, end - start);
    countForward(start, end - start);
  }
  shareUnknownCount();
  for (let index: u32 = 1; index < pieces.length; index++) isKept[index] = pieces.at(index).count >= MIN_EXPECTED_COUNT;
  selectPieces(0);
  scoreByCount(digamma);
}
