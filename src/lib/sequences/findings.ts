import type { SequencesRecipe } from '../recipe/sequences';
import type { FindingId } from './flags';

export interface Finding {
  title: string;
  /** `error` spoils training; `warning` is worth a look; `note` is often meant. */
  level: 'error' | 'warning' | 'note';
  /** What to do about it, in one line. */
  fix: string;
  /** The collator's convention under which it does harm. */
  assumes?: string;
  /** A change of settings that mends it. */
  remedy?: { label: string; settings: SequencesRecipe };
}

/** In the order shown. */
export const FINDINGS: Record<FindingId, Finding> = {
  answerCut: {
    title: 'Answer wholly cut',
    level: 'error',
    fix: 'Raise the length, truncate on the left, or exclude these rows.',
  },
  nothingToLearn: {
    title: 'Nothing left to learn from',
    level: 'error',
    fix: 'Exclude these rows: a batch of nothing else has a loss of NaN.',
    assumes: 'a collator that keeps rows whose labels are all -100; SFTTrainer drops them unless it packs',
  },
  doubledBos: {
    title: 'Doubled BOS',
    level: 'error',
    fix: 'Let only one of the text, the template and the tokenizer add it.',
    assumes: 'that the text is tokenized with add_special_tokens as it is set here',
  },
  eosMasked: {
    title: 'EOS masked, because it is the pad token',
    level: 'error',
    fix: 'Pad with another token, or mask padding by position, as the labels here do.',
    assumes: 'a collator that masks every pad id, as DataCollatorForLanguageModeling in transformers does',
  },
  templateError: { title: 'Template error', level: 'error', fix: 'Mend the rows, or edit the template.' },
  unreadable: { title: 'Unreadable row', level: 'error', fix: 'Mend the rows in the file, or choose another column.' },
  answerPartlyCut: {
    title: 'Answer partly cut',
    level: 'warning',
    fix: 'Raise the length, or the model learns answers that never end.',
  },
  eosCut: {
    title: 'EOS cut off',
    level: 'warning',
    fix: 'Raise the length, or use a strategy that keeps the overflow.',
  },
  eosMissing: {
    title: 'EOS missing',
    level: 'warning',
    fix: 'Append EOS, or name the token that ends a turn as EOS, so that the model learns to stop.',
    assumes: 'a trainer that adds none; SFTTrainer appends one to plain text',
    remedy: { label: 'Append EOS', settings: { appendEos: true } },
  },
  droppedContent: {
    title: 'Content dropped by the template',
    level: 'warning',
    fix: 'Edit the template, or split the conversation if earlier reasoning should be learned.',
  },
  specialInContent: {
    title: 'Special token inside content',
    level: 'warning',
    fix: 'Remove or escape it: the tokenizer reads it as the control token.',
  },
  unknownTokens: {
    title: 'Unknown tokens',
    level: 'warning',
    fix: 'Use a byte-level tokenizer, or train one on this text.',
  },
  promptChanged: {
    title: 'Prompt tokens change when the completion is appended',
    level: 'warning',
    fix: 'End the prompt on a token boundary: mind the white space on both sides of it.',
    assumes: 'that the completion starts where the two encodings part, as in trl',
  },
  maskUnknown: {
    title: 'Assistant turns unknown',
    level: 'warning',
    fix: 'Put {% generation %} tags in the template, or let the loss cover everything.',
    remedy: { label: 'Learn everything', settings: { loss: 'all' } },
  },
  noAssistant: { title: 'No assistant turn', level: 'warning', fix: 'Exclude these rows, or add their answers.' },
  roleOrder: {
    title: 'Bad role order',
    level: 'warning',
    fix: 'Put the system message first, then let user and assistant take turns.',
  },
  emptyText: {
    title: 'Empty text',
    level: 'warning',
    fix: 'Exclude these rows: a text, an answer or a message is blank.',
  },
  nullCell: { title: 'Null cell', level: 'warning', fix: 'Fill them in. A row with no other text gives no sequence.' },
  overlap: {
    title: 'Also in another split',
    level: 'warning',
    fix: 'Exclude them from one side, or the evaluation is contaminated.',
  },
  duplicate: { title: 'Duplicate of an earlier row', level: 'warning', fix: 'Exclude them: the first copy stays.' },
  noStartToken: {
    title: 'No start token',
    level: 'note',
    fix: 'These rows are skipped. Choose another start token, or none.',
  },
  noEndToken: {
    title: 'No end token fits',
    level: 'note',
    fix: 'These rows are skipped. Raise the length, or choose another end token.',
  },
  cut: { title: 'Tokens cut', level: 'note', fix: 'Raise the length, or keep the overflow with windows or packing.' },
};

export const FINDING_IDS = Object.keys(FINDINGS) as FindingId[];
