// The stages of `tokenizer.json` that the options stand for. Counting runs the same ones that are exported.
import type { TrainingOptions } from '../recipe/training';
import { LLAMA3_PATTERN } from '../tokenizer/split-patterns';

export interface Stage {
  type: string;
  [setting: string]: unknown;
}

/** An atom in brackets, a halogen, a two-digit ring number, or any other one character. */
const SMILES_PATTERN = String.raw`\[[^\]]+\]|Br|Cl|%[0-9]{2}|[^\n]`;

/** What the `Whitespace` pre-tokenizer matches. We spell it out, because in transformers.js that one knows only ASCII. */
const WHITESPACE_PATTERN = '[\\w\u200c\u200d]+|[^\\w\u200c\u200d\\s]+';

const METASPACE: Stage = { type: 'Metaspace', replacement: '▁', prepend_scheme: 'always', split: true };

/** `key` is what a `Sequence` of this kind calls its parts. */
export function sequence(key: 'normalizers' | 'pretokenizers' | 'decoders', parts: (Stage | false)[]): Stage | null {
  const stages = parts.filter((part) => part !== false);
  return stages.length > 1 ? { type: 'Sequence', [key]: stages } : (stages[0] ?? null);
}

export function normalizerOf({ normalizer, lowercase }: TrainingOptions): Stage | null {
  if (normalizer === 'bert') {
    return { type: 'BertNormalizer', clean_text: true, handle_chinese_chars: true, strip_accents: null, lowercase };
  }
  return sequence('normalizers', [
    normalizer !== 'none' && { type: normalizer.toUpperCase() },
    lowercase && { type: 'Lowercase' },
  ]);
}

function splitStages({ model, split, pattern }: TrainingOptions): Stage[] {
  const isolate = (Regex: string) => ({ type: 'Split', pattern: { Regex }, behavior: 'Isolated', invert: false });
  // transformers.js never splits in `Metaspace`, which only a model of whole words notices. Python has by then.
  const takesWholeWords = model === 'wordlevel' || model === 'wordpiece' || model === 'sentencepiece-word';
  const stages = {
    // ByteLevel has the GPT-2 pattern built in.
    gpt2: [],
    none: [],
    llama3: [isolate(LLAMA3_PATTERN)],
    smiles: [isolate(SMILES_PATTERN)],
    regex: [isolate(pattern)],
    whitespace: [{ type: 'Split', pattern: { Regex: WHITESPACE_PATTERN }, behavior: 'Removed', invert: true }],
    bert: [{ type: 'BertPreTokenizer' }],
    metaspace: takesWholeWords ? [METASPACE, isolate('▁[^▁]*')] : [METASPACE],
  };
  return stages[split];
}

function byteLevelStage({ addPrefixSpace, split }: TrainingOptions): Stage {
  return { type: 'ByteLevel', add_prefix_space: addPrefixSpace, trim_offsets: true, use_regex: split === 'gpt2' };
}

export function preTokenizerOf(options: TrainingOptions): Stage | null {
  return sequence('pretokenizers', [
    ...splitStages(options),
    options.splitDigits && { type: 'Digits', individual_digits: true },
    options.model === 'byte-bpe' && byteLevelStage(options),
  ]);
}

export function decoderOf(options: TrainingOptions): Stage | null {
  const { model, split, endOfWordSuffix, continuingSubwordPrefix, byteFallback } = options;
  if (model === 'byte-bpe') return byteLevelStage(options);
  if (endOfWordSuffix) return { type: 'BPEDecoder', suffix: endOfWordSuffix };
  const dropsSpaces = split === 'whitespace' || split === 'bert';
  if (model === 'wordpiece') {
    if (dropsSpaces) return { type: 'WordPiece', prefix: continuingSubwordPrefix, cleanup: false };
    const dropPrefix = { type: 'Replace', pattern: { String: continuingSubwordPrefix }, content: '' };
    return sequence('decoders', [dropPrefix, split === 'metaspace' ? METASPACE : { type: 'Fuse' }]);
  }
  // With no decoder, tokens are joined with spaces, which is the best guess where the split has dropped them.
  if (dropsSpaces && !byteFallback) return null;
  return sequence('decoders', [
    byteFallback && { type: 'ByteFallback' },
    split === 'metaspace' ? METASPACE : { type: 'Fuse' },
  ]);
}
