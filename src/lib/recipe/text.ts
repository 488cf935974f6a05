import * as z from 'zod/mini';

export const textSchema = z.strictObject({
  /** The text columns. With none, the likeliest one is used. */
  columns: z._default(z.array(z.string()), []),
});
