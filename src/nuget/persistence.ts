import { setTimeout as sleep } from 'node:timers/promises';
import { parseCatalogIndex, type CatalogIndex } from './catalog.js';
import { SourceOutage, type Feed, type FeedFailure, type Fetched } from './feed.js';

const FIRST_PAUSE_MS = 200;
/** The longest Retry-After that is waited out in place; a longer one goes back to the caller. */
export const LONGEST_PAUSE_MS = 10_000;

/** How long to wait after the given try (from 1) ended in these failures. */
export function pauseAfter(tries: number, failures: FeedFailure[]): number {
  return failures.reduce((pause, each) => Math.max(pause, each.retryAfterMs ?? 0), FIRST_PAUSE_MS * 2 ** (tries - 1));
}

/** Asks again while the failure may pass, or while `isStale` objects to the answer. */
export async function persistently<T>(
  request: () => Promise<Fetched<T>>,
  { tries = 5, signal, isStale }: { tries?: number; signal?: AbortSignal; isStale?: (value: T) => boolean } = {},
): Promise<Fetched<T>> {
  for (let tried = 1; ; tried++) {
    const fetched = await request();
    const isFinal = fetched.ok ? !isStale?.(fetched.value) : !fetched.transient;
    const pause = pauseAfter(tried, fetched.ok ? [] : [fetched]);
    if (isFinal || tried >= tries || pause > LONGEST_PAUSE_MS) return fetched;
    await sleep(pause, undefined, { signal });
  }
}

/**
 * Throws unless the source answers for something known to be good, so that an outage is never blamed on one document.
 * The `witnesses` are URLs of the same kind that have loaded before; the service index speaks when they cannot.
 */
export async function requireSourceUp(feed: Feed, witnesses: string[], signal?: AbortSignal): Promise<void> {
  let problem: string | undefined;
  for (const url of witnesses) {
    const fetched = await feed.json(url, () => true, { signal });
    if (fetched.ok) return;
    if (fetched.transient) problem = `${fetched.message} for ${url}`;
  }
  if (problem === undefined || witnesses.length === 1) {
    const fetched = await persistently(() => feed.discover(signal), { tries: 2, signal });
    if (fetched.ok) return;
    problem = `${fetched.message} for ${feed.source}`;
  }
  throw new SourceOutage(`the source is down: ${problem}`);
}

/** Without the index there is nothing to go on, so any failure here is an outage. */
export async function fetchCatalogIndex(feed: Feed, signal: AbortSignal): Promise<CatalogIndex> {
  const resources = await persistently(() => feed.discover(signal), { signal });
  if (!resources.ok) throw new SourceOutage(`${feed.source} cannot be read: ${resources.message}`);
  const { catalog } = resources.value;
  const index = await persistently(() => feed.json(catalog, parseCatalogIndex, { signal }), { signal });
  if (!index.ok) throw new SourceOutage(`${catalog} cannot be read: ${index.message}`);
  return index.value;
}
