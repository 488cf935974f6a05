import type * as z from 'zod/mini';

type Area = 'localStorage' | 'sessionStorage';

/** Undefined where there is no such value, it is of another version, or the browser refuses storage, as in some frames. */
export function readStored<Shape>(area: Area, key: string, schema: z.ZodMiniType<Shape>): Shape | undefined {
  try {
    return schema.parse(JSON.parse(window[area].getItem(key) ?? ''));
  } catch {
    return undefined;
  }
}

/** Undefined removes the value. */
export function writeStored(area: Area, key: string, value: unknown): void {
  try {
    if (value === undefined) window[area].removeItem(key);
    else window[area].setItem(key, JSON.stringify(value));
  } catch {
    // The value then lasts only as long as the page.
  }
}
