import { bytesToByteLevel } from '../../src/lib/tokenizer/byte-level';
import type { TestFile } from './app';

const BYTE_LEVEL = { type: 'ByteLevel', add_prefix_space: false, trim_offsets: false, use_regex: true };

/**
 * A byte-level BPE whose ids can be read off: a byte's id is its value, the merges follow from 256, and then `extra`
 * as a special token. By default ` the` is 258.
 */
export function tinyTokenizerJson(
  merges = [
    ['Ġ', 't'],
    ['h', 'e'],
    ['Ġt', 'he'],
  ],
  extra = '</s>',
): string {
  const tokens = [
    ...Array.from({ length: 256 }, (_, byte) => bytesToByteLevel(Uint8Array.of(byte))),
    ...merges.map((pair) => pair.join('')),
  ];
  const flags = { single_word: false, lstrip: false, rstrip: false, normalized: false, special: true };
  return JSON.stringify({
    version: '1.0',
    truncation: null,
    padding: null,
    added_tokens: [{ id: tokens.length, content: extra, ...flags }],
    normalizer: null,
    pre_tokenizer: BYTE_LEVEL,
    post_processor: null,
    decoder: BYTE_LEVEL,
    model: { type: 'BPE', vocab: Object.fromEntries(tokens.map((token, id) => [token, id])), merges },
  });
}

export const TINY_TOKENIZER: TestFile[] = [
  { name: 'tokenizer.json', content: tinyTokenizerJson() },
  { name: 'tokenizer_config.json', content: JSON.stringify({ eos_token: '</s>', pad_token: '</s>' }) },
];
