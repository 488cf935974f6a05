import { AppError } from '../../../errors';

/** Turns stored bytes into content, lazily, so that a small input that expands hugely is never held whole. */
export type Unpacker = (stored: Uint8Array, isLast: boolean) => Iterable<Uint8Array>;

/** The code of a fault in the content itself. Unlike a failed read, it would only repeat on another try. */
export const UNREADABLE = 'unreadable-content';

export function damaged(format: string, cause: string): AppError {
  return new AppError({
    reason: `The ${format} data is cut short or damaged (${cause}).`,
    advice: 'Download or copy the file again.',
    code: UNREADABLE,
  });
}
