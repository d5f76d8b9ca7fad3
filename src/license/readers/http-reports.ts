import type { Outcome, Validators } from '../../frontier/claims.js';
import type { FetchAnswer } from '../../frontier/fetcher.js';
import { parseRetryAfter } from '../../nuget/http.js';

export function conditionalHeaders({ etag, lastModified }: Validators): Record<string, string | undefined> {
  return { 'if-none-match': etag, 'if-modified-since': lastModified };
}

export function validatorsOf({ headers: { etag, 'last-modified': lastModified } }: FetchAnswer): Validators {
  return { ...(etag && { etag }), ...(lastModified && { lastModified }) };
}

export function retryAfterOf({ headers }: FetchAnswer): number | undefined {
  return parseRetryAfter(headers['retry-after'], Date.now());
}

export function isPassingTrouble({ status }: FetchAnswer): boolean {
  return status >= 500 || status === 429 || status === 408;
}

/** For a status that the reader has no better meaning for. */
export function failureOf(answer: FetchAnswer): Outcome {
  const reason = `HTTP ${answer.status}`;
  const retryAfterMs = retryAfterOf(answer);
  const mayPass = isPassingTrouble(answer) || retryAfterMs !== undefined;
  return mayPass ? { type: 'failed', reason, retryAfterMs } : { type: 'unreachable', reason };
}

/** Undefined when it is not JSON, which a schema then refuses like any other surprise. */
export function jsonIn(text: Buffer | string): unknown {
  try {
    return JSON.parse(text.toString());
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
