import { setHubAccess } from '../lib/bytes/access';
import { addressToRecipe } from '../lib/recipe/address';
import { replaceRecipe } from './recipe';

export async function startAddressSync(): Promise<void> {
  const { hubUrl } = (await (await fetch('./config.json')).json()) as { hubUrl?: string };
  if (hubUrl) setHubAccess({ hubUrl });
  replaceRecipe(addressToRecipe(location).recipe);
}
