import * as z from 'zod/mini';

/** The Evals view. Whatever is absent, or is not among the open logs, takes its default. */
export const evalsSchema = z.strictObject({
  /** A scorer's name, or `scorer.key` for one key of a scorer that gives an object. */
  score: z.optional(z.string()),
  /** The two sides of a comparison: `log:` and a log's path, or `model:` and a model's name for all its logs. */
  baseline: z.optional(z.string()),
  candidate: z.optional(z.string()),
  /** `length` for the output's length, or `metadata.` and a field's name. */
  groupBy: z.optional(z.string()),
  /** Treats an epoch that a limit stopped as unscored. */
  skipLimited: z.optional(z.boolean()),
});

export type EvalSettings = z.infer<typeof evalsSchema>;
