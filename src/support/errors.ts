/** A failure whose message names the cause and the fix. It is shown as one line, without a stack, and exits 1. */
export class ExplainedError extends Error {
  override name = 'ExplainedError';
}

/** Bad usage or input. Exits 2. */
export class InputError extends ExplainedError {
  override name = 'InputError';
}

/** The message of anything thrown. Node reports a refused dual-stack connection as an AggregateError with none. */
export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return error.errors.map(messageOf).join('; ');
  return error instanceof Error ? error.message : String(error);
}

/** The message of the innermost cause. Temporal's client wraps each error in one such as "Failed to start Workflow". */
export function rootMessageOf(error: unknown): string {
  return error instanceof Error && error.cause instanceof Error ? rootMessageOf(error.cause) : messageOf(error);
}

/** The `code` that Node, undici and mysql2 put on their errors. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

export function isAbort(error: unknown): boolean {
  return error instanceof Error && error.name === 'AbortError';
}
