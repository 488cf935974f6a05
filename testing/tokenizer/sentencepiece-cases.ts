// A SentencePiece model for every kind and option. The goldens and the live parity tests both run these.
import {
  type ModelProto,
  type NormalizerSpec,
  type Piece,
  type TrainerSpec,
  writeModelProto,
} from '../../src/lib/tokenizer/sentencepiece/model-proto';
import { nmtNfkcSpec } from '../../src/lib/tokenizer/sentencepiece/nmt-nfkc';
import { BYTE_TOKENS, drawMerges, drawScores, spellSpaces } from './models';

const nmtNfkc = await nmtNfkcSpec();
const USER_DEFINED = ['<mask>', 'Ｔoken', '[L]', '--', '\n\n'];
const typed = (type: Piece['type'], pieces: string[]): Piece[] => pieces.map((piece) => ({ piece, score: 0, type }));
// Leaving `h` out makes it a character that only occurs inside pieces.
const drawn = drawMerges({ spell: spellSpaces }).tokens.filter((token) => !token.includes('\0') && token !== 'h');

export function drawModelProto(
  trainerSpec: TrainerSpec,
  normalizer: Partial<NormalizerSpec> = {},
  userDefined: string[] = [],
): ModelProto {
  const normal = [...new Set([...drawn, '▁the', '▁a'])].filter((token) => !userDefined.includes(token));
  const pieces = [
    ...typed('unknown', ['<unk>']),
    ...typed('control', ['<s>', '</s>']),
    ...typed('user_defined', userDefined),
    ...typed('byte', trainerSpec.byte_fallback ? BYTE_TOKENS : []),
    ...drawScores(normal).map(([piece, score]): Piece => ({ piece, score, type: 'normal' })),
  ];
  return { pieces, trainerSpec, normalizerSpec: { ...nmtNfkc, ...normalizer } };
}

const identity = { name: 'identity', precompiled_charsmap: new Uint8Array(), remove_extra_whitespaces: false };

export const SENTENCEPIECE_CASES: [name: string, model: Uint8Array][] = (
  ['unigram', 'bpe', 'word', 'char'] as const
).flatMap((model_type) =>
  Object.entries({
    plain: drawModelProto({ model_type }),
    'user-defined': drawModelProto({ model_type, unk_surface: '?' }, {}, USER_DEFINED),
    'byte fallback, identity': drawModelProto({ model_type, byte_fallback: true }, identity, USER_DEFINED),
    suffix: drawModelProto({ model_type, treat_whitespace_as_suffix: true }),
    'no prefix, denormalized': {
      ...drawModelProto({ model_type }, { add_dummy_prefix: false }),
      denormalizerSpec: { ...nmtNfkc, add_dummy_prefix: false, escape_whitespaces: false },
    },
  })
    // The reference itself fails on a word that spells a control piece, which takes a model with no prefix.
    .filter(([name]) => model_type !== 'word' || !/suffix|no prefix/.test(name))
    .map(([name, proto]): [string, Uint8Array] => [`sentencepiece ${model_type}: ${name}`, writeModelProto(proto)]),
);
