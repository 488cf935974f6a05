import { AppError } from '../errors';

/** Bytes that break their format. Unlike a failed read, trying again cannot help, so the rows are marked instead. */
export class Damage extends Error {
  override readonly name = 'Damage';
}

/** Runs a synchronous parser. Whatever it throws is damage, unless it is a refusal that is already worded. */
export function parsing<Result>(parse: () => Result): Result {
  try {
    return parse();
  } catch (error) {
    if (error instanceof Damage || error instanceof AppError) throw error;
    if (error instanceof RangeError) throw new Damage('a length or an offset is out of range');
    const message = error instanceof Error ? error.message : String(error);
    // parquet-wasm is built without zstd's messages.
    if (message.includes('Error strings stripped')) throw new Damage('its zstd data is damaged, or has another size');
    throw new Damage(message.replaceAll(/(Parquet (argument )?error|Arrow|External( error)?|EOF): /g, ''));
  }
}

/** For `.catch`: damage becomes the result, and anything else is still thrown. */
export function keepDamage(error: unknown): Damage {
  if (error instanceof Damage) return error;
  throw error;
}
