// The pipelines of three tokenizer classes, as `transformers` 5 builds them.
import type { TokenizerConfig } from '../config';
import { type Field, quote } from '../field';
import type { TokenRole } from '../types';

interface Token {
  id: unknown;
  content: string;
}

interface Parts {
  config: Field;
  vocab: Record<string, unknown>;
  merges: string[][];
  tokenOf: (role: TokenRole) => Token;
}

interface TokenizerClass {
  name: string;
  /** The other classes that build the same pipeline, and the model types whose default it is. */
  aliases: string[];
  hasMerges: boolean;
  roles: TokenizerConfig['roleTokens'];
  pipeline: (parts: Parts) => object;
}

/** Puts `before` and `after` around a text. The second text of a pair gets `beforeSecond` and `after`. */
function template(before: Token[], after: Token[], beforeSecond: Token[]) {
  const marks = (tokens: Token[], type_id: number) =>
    tokens.map(({ content }) => ({ SpecialToken: { id: content, type_id } }));
  const single = [...marks(before, 0), { Sequence: { id: 'A', type_id: 0 } }, ...marks(after, 0)];
  const pair = [...single, ...marks(beforeSecond, 1), { Sequence: { id: 'B', type_id: 1 } }, ...marks(after, 1)];
  const entries = [...before, ...after].map(({ id, content }) => [
    content,
    { id: content, ids: [id], tokens: [content] },
  ]);
  return { type: 'TemplateProcessing', single, pair, special_tokens: Object.fromEntries(entries) as object };
}

function byteLevel({ config, vocab, merges }: Parts) {
  const stage = { type: 'ByteLevel', add_prefix_space: true, trim_offsets: true, use_regex: true };
  return {
    normalizer: null,
    pre_tokenizer: { ...stage, add_prefix_space: config.get('add_prefix_space').boolean(false) },
    decoder: stage,
    model: {
      type: 'BPE',
      dropout: null,
      unk_token: null,
      continuing_subword_prefix: '',
      end_of_word_suffix: '',
      fuse_unk: false,
      byte_fallback: false,
      ignore_merges: false,
      vocab,
      merges,
    },
  };
}

const END_OF_TEXT = '<|endoftext|>';

const CLASSES: TokenizerClass[] = [
  {
    name: 'BertTokenizer',
    aliases: ['DistilBertTokenizer', 'ElectraTokenizer', 'bert', 'distilbert', 'electra'],
    hasMerges: false,
    roles: { unk: '[UNK]', sep: '[SEP]', pad: '[PAD]', cls: '[CLS]', mask: '[MASK]' },
    pipeline: ({ config, vocab, tokenOf }) => ({
      normalizer: {
        type: 'BertNormalizer',
        clean_text: true,
        handle_chinese_chars: config.get('tokenize_chinese_chars').boolean(true),
        strip_accents: config.get('strip_accents').optional?.boolean() ?? null,
        lowercase: config.get('do_lower_case').boolean(true),
      },
      pre_tokenizer: { type: 'BertPreTokenizer' },
      post_processor: template([tokenOf('cls')], [tokenOf('sep')], []),
      decoder: { type: 'WordPiece', prefix: '##', cleanup: true },
      model: {
        type: 'WordPiece',
        unk_token: tokenOf('unk').content,
        continuing_subword_prefix: '##',
        max_input_chars_per_word: 100,
        vocab,
      },
    }),
  },
  {
    name: 'GPT2Tokenizer',
    aliases: ['gpt2', 'gpt_neo', 'gptj', 'opt'],
    hasMerges: true,
    roles: { bos: END_OF_TEXT, eos: END_OF_TEXT, unk: END_OF_TEXT },
    pipeline(parts) {
      const ifAdded = (role: TokenRole) =>
        parts.config.get(`add_${role}_token`).boolean(false) ? [parts.tokenOf(role)] : [];
      return { ...byteLevel(parts), post_processor: template(ifAdded('bos'), ifAdded('eos'), ifAdded('bos')) };
    },
  },
  {
    name: 'RobertaTokenizer',
    aliases: ['BartTokenizer', 'LongformerTokenizer', 'roberta', 'bart', 'longformer'],
    hasMerges: true,
    roles: { bos: '<s>', eos: '</s>', unk: '<unk>', sep: '</s>', pad: '<pad>', cls: '<s>', mask: '<mask>' },
    pipeline(parts) {
      const { config, tokenOf } = parts;
      const post_processor = {
        type: 'RobertaProcessing',
        sep: [tokenOf('sep').content, tokenOf('sep').id],
        cls: [tokenOf('cls').content, tokenOf('cls').id],
        trim_offsets: config.get('trim_offsets').boolean(true),
        add_prefix_space: config.get('add_prefix_space').boolean(false),
      };
      return { ...byteLevel(parts), post_processor };
    },
  },
];

const SAVE_ADVICE = 'Save it with AutoTokenizer’s save_pretrained, and drop the tokenizer.json here.';

/** The class that `AutoTokenizer` would choose. Others split text in ways that the files do not tell. */
export function classOf(tokenizerConfig: Field, modelConfig: Field): TokenizerClass {
  const field =
    tokenizerConfig.get('tokenizer_class').optional ??
    modelConfig.get('tokenizer_class').optional ??
    modelConfig.get('model_type').optional ??
    tokenizerConfig.fail('Neither it nor a config.json names the class that reads this vocabulary.', SAVE_ADVICE);
  const wanted = field.string().replace(/Fast$/, '');
  return (
    CLASSES.find(({ name, aliases }) => name === wanted || aliases.includes(wanted)) ??
    field.fail(`Without a tokenizer.json, the tokenizer of ${quote(field.value)} runs only in Python.`, SAVE_ADVICE)
  );
}
