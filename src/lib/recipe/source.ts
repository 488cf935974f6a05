import * as z from 'zod/mini';

/** Where the rows come from. Local files have neither `dataset` nor `urls`. */
export const sourceSchema = z.strictObject({
  dataset: z.optional(z.string()),
  revision: z.optional(z.string()),
  /** A folder or a file in that repository. */
  path: z.optional(z.string()),
  urls: z.optional(z.array(z.string())),
  config: z.optional(z.string()),
  split: z.optional(z.string()),
});
