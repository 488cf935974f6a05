import * as z from 'zod/mini';

export const VIEW_NAMES = ['rows', 'tokenize', 'train', 'batches', 'evals'] as const;
export type ViewName = (typeof VIEW_NAMES)[number];

export const viewSchema = z.strictObject({
  name: z._default(z.enum(VIEW_NAMES), 'rows'),
  /** The id of the row that the panel shows. */
  row: z.optional(z.int().check(z.minimum(0))),
});
