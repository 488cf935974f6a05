// INT96 timestamps have nanoseconds and any year, which no Arrow unit has both of. Outside the years 1678 to 2261 the
// decoder wraps around without a word, so the same rows are decoded in milliseconds too, and the two compared.
import { type Data, type Field, TimeUnit, Type } from 'apache-arrow';
import { stringifyJson } from '../../json/stringify';
import { valueReader } from '../../table/read-values';
import { typeName } from '../../table/type-name';
import { damagedPiece, joinPieces, type Piece } from '../pieces';
import { coarser, mapLeaves } from './schema';

const NANOSECONDS_PER_MS = 1e6;
const MAX_SHOWN_CHARACTERS = 80;

export const inMilliseconds = (field: Field): Field => mapLeaves(field, (type) => coarser(type, TimeUnit.MILLISECOND));

function agree(fine: Data, coarse: Data): boolean {
  if (fine.typeId !== Type.Timestamp) return fine.children.every((child, at) => agree(child, coarse.children[at]!));
  if (typeName(fine.type) === typeName(coarse.type)) return true;
  const milliseconds = coarse.values as BigInt64Array;
  return (fine.values as BigInt64Array).every(
    (ticks, at) => !fine.getValid(at) || Math.abs(Number(ticks) / NANOSECONDS_PER_MS - Number(milliseconds[at])) <= 1,
  );
}

/** Marks each row that has wrapped around, with its true value in the message. */
export function markWrapped(field: Field, piece: Piece, coarse: Data, describe: (reason: string) => string): Piece {
  const { start, data } = piece;
  if (agree(data, coarse)) return piece;
  const [readFine, readCoarse] = [valueReader(data), valueReader(coarse)];
  const toMilliseconds = (json: string) => json.replaceAll(/(:\d\d\.\d{3})\d{6}/g, '$1');
  const rows = Array.from({ length: data.length }, (_, at): Piece => {
    const truth = stringifyJson(readCoarse(at));
    if (toMilliseconds(stringifyJson(readFine(at))) === toMilliseconds(truth)) {
      return { start: start + at, data: data.slice(at, 1), faults: [] };
    }
    const reason = `The value ${truth.slice(0, MAX_SHOWN_CHARACTERS)} is outside the range of nanosecond timestamps.`;
    return damagedPiece(field, start + at, start + at + 1, describe(reason));
  });
  return joinPieces(field, rows);
}
