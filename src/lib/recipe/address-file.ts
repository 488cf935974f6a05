import { AppError } from '../errors';
import { parseRecipe, type Recipe } from './recipe';

/** Tells a recipe from a JSON dataset, whatever the file is called. */
const FORMAT = 'batchglass-recipe';
const MARKER = new RegExp(`"format"\\s*:\\s*"${FORMAT}"`);
const MAX_RECIPE_BYTES = 4 * 2 ** 20;

export const RECIPE_FILE_NAME = 'batchglass-recipe.json';

export function recipeToFileText(recipe: Recipe): string {
  return `${JSON.stringify({ format: FORMAT, ...recipe }, null, 2)}\n`;
}

/** The recipe in a file, or undefined if the file is something else. */
export async function readRecipeFile(file: Blob, subject: string): Promise<Recipe | undefined> {
  // A file that cannot be read is left to the dataset reader, which explains why.
  const read = (blob: Blob) => blob.text().catch(() => '');
  if (file.size > MAX_RECIPE_BYTES || !/^\s*\{/.test(await read(file.slice(0, 64)))) return undefined;
  const text = await read(file);
  if (!MARKER.test(text)) return undefined;
  let data: Record<string, unknown>;
  try {
    data = JSON.parse(text) as Record<string, unknown>;
  } catch (error) {
    // Our own files open with the marker on a line of its own, which JSON Lines never does.
    if (!/^\s*\{\s*\n\s*"format"/.test(text)) return undefined;
    const reason = `This recipe is not valid JSON: ${(error as Error).message}.`;
    throw new AppError({ subject, reason, advice: 'Mend it, or save it again.' });
  }
  const { format, ...recipe } = data;
  return format === FORMAT ? parseRecipe(recipe, subject) : undefined;
}
