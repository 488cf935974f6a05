import { expect, test } from 'vitest';
import { type Piece, readModelProto, writeModelProto } from './model-proto';
import { nmtNfkcSpec } from './nmt-nfkc';

test('pieces of every length and type are read back by the protobuf library', async () => {
  const pieces = Array.from({ length: 6000 }, (_, id): Piece => ({
    piece: ['a', 'é', '語', '🙂'][id % 4]!.repeat(1 + ((id >> 2) % 70)),
    score: -id / 4,
    type: id % 1999 === 0 ? 'control' : 'normal',
  }));
  const short = Array.from({ length: 9000 }, (_, id): Piece => ({ piece: `▁${id}`, score: id, type: 'normal' }));
  const model = {
    pieces: [...pieces, ...short],
    trainerSpec: { model_type: 'word' as const },
    normalizerSpec: await nmtNfkcSpec(),
  };
  expect(readModelProto(writeModelProto(model)).pieces).toEqual(model.pieces);
});
