import { readRecipeFile, RECIPE_FILE_NAME, recipeToFileText } from '../lib/recipe/address-file';
import { notify } from './alerts';
import { downloadBlob } from './download';
import { isRemoteSource, openedSource } from './hub-open';
import { replaceRecipe, useRecipe } from './recipe';

export function saveRecipeFile(): void {
  downloadBlob(RECIPE_FILE_NAME, new Blob([recipeToFileText(useRecipe.getState())], { type: 'application/json' }));
}

/** Returns false if the file is not a recipe, and throws if it is a faulty one. */
export async function applyRecipeFile(file: File): Promise<boolean> {
  const recipe = await readRecipeFile(file, file.name);
  if (!recipe) return false;
  // A recipe that names no data applies to whatever is open.
  const { dataset, revision, path, urls } = openedSource();
  const source = isRemoteSource(recipe.source) ? recipe.source : { ...recipe.source, dataset, revision, path, urls };
  replaceRecipe({ ...recipe, source });
  notify(`Applied the recipe ${file.name}.`);
  return true;
}
