// A byte-level tokenizer whose ids can be worked out by eye: a byte's id is its value, and there is one merge.
import type { TokenizerSource } from '../src/lib/tokenizer/types';

export const TOY = { bos: 257, eos: 258, pad: 259, spaceB: 256 };

export interface ToyOptions {
  /** What `add_special_tokens` puts around a text. */
  wraps?: 'nothing' | 'bos' | 'both';
  pad?: string | null;
  chatTemplate?: string;
}

const isPrintable = (byte: number) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
const BYTES = Array.from({ length: 256 }, (_, byte) => byte);
const HIDDEN = BYTES.filter((byte) => !isPrintable(byte));
const spell = (byte: number) => String.fromCharCode(isPrintable(byte) ? byte : 256 + HIDDEN.indexOf(byte));

export function toyFiles({ wraps = 'nothing', pad = '<pad>', chatTemplate }: ToyOptions = {}) {
  const byteLevel = { type: 'ByteLevel', add_prefix_space: false, trim_offsets: false, use_regex: true };
  const special = (id: string) => ({ SpecialToken: { id, type_id: 0 } });
  const single = [
    special('<s>'),
    { Sequence: { id: 'A', type_id: 0 } },
    ...(wraps === 'both' ? [special('</s>')] : []),
  ];
  const tokenizer = {
    version: '1.0',
    added_tokens: ['<s>', '</s>', '<pad>', '<|im_start|>', '<|im_end|>'].map((content, at) => {
      return {
        id: TOY.bos + at,
        content,
        special: true,
        single_word: false,
        lstrip: false,
        rstrip: false,
        normalized: false,
      };
    }),
    normalizer: null,
    pre_tokenizer: byteLevel,
    post_processor:
      wraps === 'nothing'
        ? byteLevel
        : {
            type: 'TemplateProcessing',
            single,
            pair: [...single, { Sequence: { id: 'B', type_id: 1 } }],
            special_tokens: {
              '<s>': { id: '<s>', ids: [TOY.bos], tokens: ['<s>'] },
              '</s>': { id: '</s>', ids: [TOY.eos], tokens: ['</s>'] },
            },
          },
    decoder: byteLevel,
    model: {
      type: 'BPE',
      vocab: { ...Object.fromEntries(BYTES.map((byte) => [spell(byte), byte])), Ġb: TOY.spaceB },
      merges: [['Ġ', 'b']],
    },
  };
  const config = { bos_token: '<s>', eos_token: '</s>', pad_token: pad, chat_template: chatTemplate };
  return { 'tokenizer.json': JSON.stringify(tokenizer), 'tokenizer_config.json': JSON.stringify(config) };
}

export function toyTokenizer(options: ToyOptions = {}): TokenizerSource {
  const files = Object.entries(toyFiles(options)).map(([name, text]) => [name, new Blob([text])]);
  return { key: `toy:${JSON.stringify(options)}`, name: 'toy', files: Object.fromEntries(files) };
}
