import * as z from 'zod/mini';

/** How to read a text file. Whatever is absent is guessed. */
export const readOptionsSchema = z.strictObject({
  format: z.optional(z.enum(['jsonl', 'json', 'csv', 'text'])),
  encoding: z.optional(z.enum(['utf-8', 'utf-16le', 'utf-16be', 'windows-1252'])),
});

export type ReadOptions = z.infer<typeof readOptionsSchema>;
