import { create } from 'zustand';

export type Theme = 'light' | 'dark';

const STORAGE_KEY = 'batchglass:theme:v1';
const systemDark = matchMedia('(prefers-color-scheme: dark)');

function storedTheme(): Theme | undefined {
  try {
    return (['light', 'dark'] as const).find((theme) => theme === localStorage.getItem(STORAGE_KEY));
  } catch {
    return undefined;
  }
}

/** A canvas reads its colours with `themeColor`, and draws again when this changes. */
export const useTheme = create<{ theme: Theme }>(() => ({ theme: 'light' }));

function apply(theme: Theme = storedTheme() ?? (systemDark.matches ? 'dark' : 'light')): void {
  document.documentElement.dataset.theme = theme;
  useTheme.setState({ theme });
}

export function chooseTheme(theme: Theme): void {
  apply(theme);
  try {
    localStorage.setItem(STORAGE_KEY, theme);
  } catch {
    // Without storage, the choice lasts until the page is closed.
  }
}

/** The value of a custom property of `theme.css`, such as `--accent`. */
export const themeColor = (name: string): string => getComputedStyle(document.documentElement).getPropertyValue(name);

apply();
systemDark.addEventListener('change', () => apply());
