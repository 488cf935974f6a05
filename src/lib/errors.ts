export interface ErrorDetails {
  /** What went wrong, as a sentence. */
  reason: string;
  /** The file, repository or setting at fault. */
  subject?: string;
  /** Where in it: "line 12", "row group 3, column text", "model.merges[7]". */
  place?: string;
  /** What the user can do about it, as a sentence. */
  advice?: string;
  /** Lets code react to a kind of error, such as `sign-in-needed`. */
  code?: string;
}

/** The one error type. Its details are plain data, so they cross from a worker unchanged. */
export class AppError extends Error {
  override readonly name = 'AppError';
  readonly details: ErrorDetails;

  constructor(details: ErrorDetails) {
    super(describeError(details));
    this.details = details;
  }
}

export function describeError({ subject, place, reason, advice }: ErrorDetails): string {
  const where = [subject, place].filter(Boolean).join(', ');
  return [where && `${where}:`, reason, advice].filter(Boolean).join(' ');
}

/** The details of anything thrown. `context` fills in what the thrower did not know. */
export function errorDetails(error: unknown, context: Partial<ErrorDetails> = {}): ErrorDetails {
  if (error instanceof AppError) return { ...context, ...error.details };
  return { ...context, reason: error instanceof Error ? error.message : String(error) };
}

export function isAbort(error: unknown): boolean {
  return error instanceof Error && error.name === 'AbortError';
}
