import * as z from 'zod/mini';

export const sequencesSchema = z.strictObject({
  preset: z.optional(z.enum(['books', 'cnndm', 'tldr'])),
  length: z.optional(z.int()),
});
