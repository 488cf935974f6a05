import * as z from 'zod/mini';

/** Which text a tokenizer is trained on. */
export const corpusSchema = z.strictObject({});
