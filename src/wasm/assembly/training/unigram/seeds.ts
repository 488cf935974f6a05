// The first pieces are those of SentencePiece: the branching nodes of the corpus's suffix tree, which are the strings
// that go on in at least two ways. No piece crosses a word, so the suffixes of the distinct words are enough, and they
// are radix-sorted only as deep as a piece can be long.
import { newRecords, newVector, Records, Vector } from '../memory';
import { cellCount, cells } from '../spelling';
import {
  INHERITED_SCRIPT,
  maxSymbolLength,
  NO_SYMBOL,
  scriptAfter,
  scriptsJoin,
  symbols,
  SENTENCE_END,
  FIRST_LETTER,
} from '../symbols';
import {
  addCandidate,
  addPiece,
  isKept,
  longestPieceAt,
  pieces,
  reserveSelection,
  scoreByCount,
  selectPieces,
  startPieces,
  UNKNOWN_PIECE,
} from './pieces';

@unmanaged
class Suffix {
  start: u32;
  /** The symbol after the part that has been sorted. */
  next: u32;
}

let suffixes = changetype<Records<Suffix>>(0);
let unsorted = changetype<Records<Suffix>>(0);
/** By symbol: the size of its group, and then the group's next free place. All zero between uses. */
let groupCursors = changetype<Vector<u32>>(0);
let groupSymbols = changetype<Vector<u32>>(0);
/** How often the suffixes that were last grouped occur in the corpus. */
let groupedWeight: f64 = 0;

/** Groups `suffixes[first, end)` by their symbol at `depth`, and returns the number of groups. */
function groupByNextSymbol(first: u32, end: u32, depth: u32): u32 {
  let groupCount: u32 = 0;
  groupedWeight = 0;
  for (let index = first; index < end; index++) {
    const start = suffixes.at(index).start;
    const next = cells.at(start + depth).content;
    unsorted.at(index).start = start;
    unsorted.at(index).next = next;
    groupedWeight += f64(cells.at(start).weight);
    if (groupCursors[next] == 0) groupSymbols[groupCount++] = next;
    groupCursors[next] = groupCursors[next] + 1;
  }
  for (let group: u32 = 0, place = first; group < groupCount; group++) {
    const size = groupCursors[groupSymbols[group]];
    groupCursors[groupSymbols[group]] = place;
    place += size;
  }
  for (let index = first; index < end; index++) {
    const suffix = unsorted.at(index);
    const place = groupCursors[suffix.next];
    groupCursors[suffix.next] = place + 1;
    suffixes.at(place).start = suffix.start;
    suffixes.at(place).next = suffix.next;
  }
  for (let group: u32 = 0; group < groupCount; group++) groupCursors[groupSymbols[group]] = 0;
  return groupCount;
}

/** `suffixes[first, end)` share `depth` symbols, which could be a piece, and end in `script`. */
function visit(first: u32, end: u32, depth: u32, piece: u32, script: i32): void {
  const branches = groupByNextSymbol(first, end, depth) > 1;
  if (depth == 1 || (depth > 1 && branches)) {
    piece = addPiece(piece, suffixes.at(first).start, depth, groupedWeight * depth);
  }
  for (let groupStart = first, groupEnd = first; groupStart < end; groupStart = groupEnd) {
    const next = suffixes.at(groupStart).next;
    while (groupEnd < end && suffixes.at(groupEnd).next == next) groupEnd++;
    const nextScript = symbols.at(next).firstScript;
    const mayBranchLater = groupEnd - groupStart > 1 && depth < maxSymbolLength && scriptsJoin(script, nextScript);
    if (next >= FIRST_LETTER && (depth == 0 || mayBranchLater)) {
      visit(groupStart, groupEnd, depth + 1, piece, scriptAfter(script, nextScript));
    } else {
      for (let index = groupStart; index < groupEnd; index++) longestPieceAt[suffixes.at(index).start] = piece;
    }
  }
}

/** Makes a piece of every letter, and of the `seedLimit` longer strings that cover the most text. */
export function seedPieces(seedLimit: u32): void {
  startPieces();
  suffixes = newRecords<Suffix>(cellCount);
  unsorted = newRecords<Suffix>(cellCount);
  groupCursors = newVector<u32>(symbols.length);
  groupSymbols = newVector<u32>(symbols.length);
  for (let cell: u32 = 0; cell < cellCount; cell++) suffixes.at(cell).start = cell;
  visit(0, cellCount, 0, UNKNOWN_PIECE, INHERITED_SCRIPT);
  for (let cell: u32 = 0; cell < cellCount; cell++) {
    if (cells.at(cell).content == SENTENCE_END) cells.at(cell).content = NO_SYMBOL;
  }

  reserveSelection();
  for (let index: u32 = 1; index < pieces.length; index++) {
    if (pieces.at(index).length == 1) isKept[index] = true;
    else addCandidate(index, pieces.at(index).count);
  }
  selectPieces(seedLimit);
  scoreByCount(Math.log);
}
