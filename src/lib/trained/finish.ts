import { openTokenizer } from '../tokenizer/open';
import { sizeCurve } from '../training/curve';
import { cutBpe } from '../training/cut';
import { exportTokenizer } from '../training/export/files';
import type { TrainedModel } from '../training/types';
import { trainingWarnings } from '../training/warnings';
import { measure } from './report';
import type { Origin, TrainedTokenizer, TrainingRecipe } from './types';

export type Details = Pick<Origin, 'id' | 'createdMs' | 'trainedOn' | 'tally' | 'seconds'> & {
  name: string;
  recipe: TrainingRecipe;
};

export const readSample = async (sample: Blob): Promise<string[]> => JSON.parse(await sample.text()) as string[];

async function describe(model: TrainedModel, details: Pick<Details, 'name' | 'trainedOn' | 'recipe'>, texts: string[]) {
  const source = await exportTokenizer(model, details);
  const { report, countsById } = measure(await openTokenizer(source), texts);
  const { options, tokens } = model;
  const parts = {
    source,
    report,
    options,
    recipe: details.recipe,
    vocabSize: tokens.length,
    warnings: trainingWarnings(model),
  };
  return { parts, countsById };
}

/** Writes a model's files, and measures them on the sample. */
export async function finishTraining(
  model: TrainedModel,
  details: Details,
  texts: string[],
): Promise<TrainedTokenizer> {
  const { id, createdMs, trainedOn, tally, seconds } = details;
  const { parts, countsById } = await describe(model, details, texts);
  const heldOut = tally.texts['held-out'] > 0 ? { countsById, byteCount: parts.report.byteCount } : undefined;
  return {
    ...parts,
    id,
    createdMs,
    trainedOn,
    tally,
    seconds,
    sample: new Blob([JSON.stringify(texts)]),
    fullModel: model.merges && new Blob([JSON.stringify(model)]),
    curve: sizeCurve(model, heldOut),
  };
}

/** The same tokenizer as training at another size would have made it. */
export async function resize(trained: TrainedTokenizer, vocabSize: number): Promise<TrainedTokenizer> {
  const { source, trainedOn, fullModel, sample } = trained;
  const model = cutBpe(JSON.parse(await fullModel!.text()) as TrainedModel, vocabSize);
  const recipe = { ...trained.recipe, training: { ...trained.recipe.training, vocabSize } };
  const { parts } = await describe(model, { name: source.name, trainedOn, recipe }, await readSample(sample));
  return { ...trained, ...parts };
}
