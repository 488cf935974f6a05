import * as z from 'zod/mini';

export const querySchema = z.strictObject({
  search: z._default(z.string(), ''),
});
