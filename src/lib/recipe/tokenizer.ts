import * as z from 'zod/mini';

export const tokenizerSchema = z.strictObject({
  /** A Hub model id or a URL. A trained or dropped tokenizer has neither. */
  id: z.optional(z.string()),
  /** The playground's typed text. */
  text: z.optional(z.string()),
  /** The ids of the tokenizers that it is compared with. */
  compare: z._default(z.array(z.string()), []),
});
