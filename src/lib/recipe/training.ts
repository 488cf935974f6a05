import * as z from 'zod/mini';

export const trainingSchema = z.strictObject({
  preset: z._default(z.enum(['byte-bpe', 'reaction-smiles', 'wikipedia-words']), 'byte-bpe'),
  vocabSize: z.optional(z.int()),
});
