import { create } from 'zustand';
import { defaultRecipe, type Recipe, type RecipeSection } from '../lib/recipe/recipe';

/** Every setting. Views write here, and the other stores follow, so a link or Back is just another write. */
export const useRecipe = create<Recipe>(defaultRecipe);

export function updateRecipe<Section extends RecipeSection>(section: Section, patch: Partial<Recipe[Section]>): void {
  useRecipe.setState((recipe) => ({ [section]: { ...recipe[section], ...patch } }));
}

/** Sections that are equal keep their identity, so that work which depends on them is not started again. */
export function replaceRecipe(next: Recipe): void {
  const current: Record<string, unknown> = useRecipe.getState();
  const changed = Object.entries(next).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(current[key]));
  if (changed.length > 0) useRecipe.setState(Object.fromEntries(changed));
}
