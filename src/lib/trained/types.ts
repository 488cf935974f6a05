import type { Recipe } from '../recipe/recipe';
import type { TrainingOptions } from '../recipe/training';
import type { Tally } from '../text/corpus/verdicts';
import type { TokenizerSource } from '../tokenizer/types';
import type { CurvePoint } from '../training/curve';
import type { TrainingWarning } from '../training/warnings';

/** The settings that repeat a training. */
export type TrainingRecipe = Pick<Recipe, 'version' | 'source' | 'read' | 'query' | 'text' | 'corpus' | 'training'>;

/** How a tokenizer was made. Sliding its size changes none of this. */
export interface Origin {
  id: string;
  createdMs: number;
  /** The columns, splits and dataset, as a phrase. */
  trainedOn: string;
  tally: Tally;
  seconds: number;
  /** A JSON array of the texts that the report measures: held-out ones if there are any. */
  sample: Blob;
  /** The `TrainedModel` at its full size as JSON, if it can be cut. */
  fullModel?: Blob;
  /** Empty if it cannot be cut. */
  curve: CurvePoint[];
}

/** A trained tokenizer with all that the page shows of it. Cloneable. This is what is stored: see `store.ts`. */
export interface TrainedTokenizer extends Origin {
  source: TokenizerSource;
  recipe: TrainingRecipe;
  options: TrainingOptions;
  vocabSize: number;
  warnings: TrainingWarning[];
  report: Report;
}

/** Measured on the sample, with no special tokens added. */
export interface Report {
  textCount: number;
  byteCount: number;
  tokenCount: number;
  /** Runs of characters other than white space. */
  wordCount: number;
  unknownTokenCount: number;
  /** Words that an unknown token covers some of. */
  unknownWordCount: number;
  /** Texts that decode to themselves. */
  roundTripCount: number;
  /** Around the first place where one does not. */
  firstChange?: { before: string; after: string };
  /** Leaves out special tokens. */
  unusedCount: number;
  unusedExamples: string[];
}
