// The pieces, and the lattice of every word at once. Each cell knows the longest piece that starts there, and each
// piece its longest prefix that is a piece, so walking that chain lists a cell's edges with no search.
import { copyRecord, List, newRecords, newVector, Records, Vector } from '../memory';
import { Ranked, sortRanked } from '../sort';
import { cellCount, cells } from '../spelling';
import { NO_SYMBOL } from '../symbols';

@unmanaged
export class Piece {
  probability: f64;
  /** How often it is used, as each step measures that. */
  count: f64;
  /** The logarithm of `probability`. */
  score: f32;
  /** Always an earlier piece. A chain ends at the first piece of length 1. */
  prefix: u32;
  length: u32;
  /** The first cell of one of its occurrences. */
  start: u32;
}

/** Stands for any one letter that is not a piece. */
export const UNKNOWN_PIECE: u32 = 0;
const UNKNOWN_PENALTY: f32 = 10;

export const pieces = changetype<List<Piece>>(memory.data(offsetof<List<Piece>>()));
export let longestPieceAt = changetype<Vector<u32>>(0);
export let isKept = changetype<Vector<bool>>(0);
export let maxWordLength: u32 = 0;
let newIndexOf = changetype<Vector<u32>>(0);
let candidates = changetype<Records<Ranked>>(0);
let sortScratch = changetype<Records<Ranked>>(0);
let candidateCount: u32 = 0;
let commonestLetter = UNKNOWN_PIECE;

export function addPiece(prefix: u32, start: u32, length: u32, count: f64): u32 {
  const piece = pieces.push();
  piece.prefix = prefix;
  piece.start = start;
  piece.length = length;
  piece.count = count;
  if (length == 1 && count > pieces.at(commonestLetter).count) commonestLetter = pieces.length - 1;
  return pieces.length - 1;
}

/** The empty cell that ends the word at `start`. */
export function endOfWord(start: u32): u32 {
  while (cells.at(start).content != NO_SYMBOL) start++;
  return start;
}

export function startPieces(): void {
  longestPieceAt = newVector<u32>(cellCount);
  addPiece(UNKNOWN_PIECE, 0, 1, 0);
  for (let start: u32 = 1, end = start; start < cellCount; start = end + 1) {
    end = endOfWord(start);
    maxWordLength = max(maxWordLength, end - start);
  }
}

/** Call it once there are as many pieces as there will ever be. */
export function reserveSelection(): void {
  isKept = newVector<bool>(pieces.length);
  newIndexOf = newVector<u32>(pieces.length);
  candidates = newRecords<Ranked>(pieces.length);
  sortScratch = newRecords<Ranked>(pieces.length);
}

export function addCandidate(piece: u32, merit: f64): void {
  candidates.at(candidateCount++).set(merit, piece, piece);
}

/** Keeps the pieces marked in `isKept` and the best `candidateLimit` candidates, and drops the rest from every chain. */
export function selectPieces(candidateLimit: u32): void {
  if (candidateLimit < candidateCount) sortRanked(candidates, sortScratch, 0, candidateCount);
  for (let rank: u32 = 0; rank < min(candidateLimit, candidateCount); rank++) isKept[candidates.at(rank).index] = true;
  candidateCount = 0;

  let keptCount: u32 = 1;
  for (let index: u32 = 1; index < pieces.length; index++) {
    const piece = pieces.at(index);
    piece.prefix = newIndexOf[piece.prefix];
    newIndexOf[index] = isKept[index] ? keptCount : piece.prefix;
    if (isKept[index]) copyRecord(pieces.at(keptCount++), piece);
    isKept[index] = false;
  }
  if (keptCount == pieces.length) return;
  pieces.length = keptCount;
  commonestLetter = newIndexOf[commonestLetter];
  for (let cell: u32 = 0; cell < cellCount; cell++) longestPieceAt[cell] = newIndexOf[longestPieceAt[cell]];
}

/** Turns counts into scores: `logarithm(count) - logarithm(total)`. */
export function scoreByCount(logarithm: (count: f64) => f64): void {
  let total: f64 = 0;
  for (let index: u32 = 1; index < pieces.length; index++) total += pieces.at(index).count;
  const logTotal = logarithm(total);
  let minScore: f32 = 0;
  for (let index: u32 = 1; index < pieces.length; index++) {
    const piece = pieces.at(index);
    piece.score = f32(logarithm(piece.count) - logTotal);
    minScore = min(minScore, piece.score);
  }
  pieces.at(UNKNOWN_PIECE).score = minScore - UNKNOWN_PENALTY;
  for (let index: u32 = 0; index < pieces.length; index++)
    pieces.at(index).probability = Math.exp(pieces.at(index).score);
}

export function clearCounts(): void {
  for (let index: u32 = 0; index < pieces.length; index++) pieces.at(index).count = 0;
}

/**
 * While it trains, the reference gives unknown letters the id of its commonest letter, so the two share one count.
 * That moves held-out token counts by up to 1%, so we do the same.
 */
export function shareUnknownCount(): void {
  pieces.at(commonestLetter).count += pieces.at(UNKNOWN_PIECE).count;
  pieces.at(UNKNOWN_PIECE).count = pieces.at(commonestLetter).count;
}

// JavaScript sees the pieces without the unknown one.

export function pieceCount(): u32 {
  return pieces.length - 1;
}

export function pieceScore(index: u32): f32 {
  return pieces.at(index + 1).score;
}

export function pieceLength(index: u32): u32 {
  return pieces.at(index + 1).length;
}

export function pieceSymbol(index: u32, position: u32): u32 {
  return cells.at(pieces.at(index + 1).start + position).content;
}
