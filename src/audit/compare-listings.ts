import pLimit from 'p-limit';
import { stampHintOf } from '../nuget/catalog.js';
import type { Feed } from '../nuget/feed.js';
import { fetchVersionList, locateLeaves } from '../nuget/listing.js';
import { requireSourceUp } from '../nuget/persistence.js';
import type { Bounds } from '../nuget/stamp.js';
import { versionKey, type Version } from '../nuget/version.js';
import type { Sql } from '../store/database.js';
import { readAccountedLeafUrls, readVersionKeys, type Listing, type ListingResult } from '../store/listings.js';

const PACKAGES_AT_ONCE = 32;

export interface Comparison extends ListingResult {
  lowerId: string;
  /** In the flat container, but not yet in the registration, which follows it. */
  unlocated: Version[];
}

/** Finds the versions that the flat container lists and the database lacks. It changes nothing, and an outage throws. */
export async function compareListings(
  deps: { db: Sql; feed: Feed },
  listings: Listing[],
  bounds: Bounds,
  signal?: AbortSignal,
): Promise<Comparison[]> {
  const limit = pLimit(PACKAGES_AT_ONCE);
  const compare = async (listing: Listing): Promise<Comparison> => {
    const comparison = await compareListing(deps, listing, bounds, signal);
    if (comparison.error !== null) await requireSourceUp(deps.feed, [], signal);
    return comparison;
  };
  try {
    return await Promise.all(listings.map((listing) => limit(compare, listing)));
  } finally {
    limit.clearQueue();
  }
}

async function compareListing(
  { db, feed }: { db: Sql; feed: Feed },
  { packageId, lowerId, etag }: Listing,
  { since = '' }: Bounds,
  signal?: AbortSignal,
): Promise<Comparison> {
  const nothing: Comparison = { packageId, lowerId, missing: [], unlocated: [], etag: null, error: null };
  const listed = await fetchVersionList(feed, lowerId, { etag, signal });
  if (!listed.ok) {
    return listed.reason === 'not-modified'
      ? { ...nothing, etag }
      : { ...nothing, error: `flat container: ${listed.message}` };
  }
  const isLive = await readVersionKeys(db, packageId);
  const absent = listed.value.filter((version) => !isLive.get(versionKey(version)));
  if (absent.length === 0) return { ...nothing, etag: listed.etag };

  const located = await locateLeaves(feed, lowerId, absent, signal);
  if (!located.ok) return { ...nothing, error: `registration: ${located.message}` };
  const accounted = await readAccountedLeafUrls(db, packageId);
  const unaccounted = located.value.filter(({ leafUrl }) => !accounted.has(leafUrl));
  const missing = unaccounted.filter(({ leafUrl }) => (stampHintOf(leafUrl) ?? since) >= since);
  const found = new Set(located.value.map(({ identity }) => identity.versionKey));
  // A version that we hold as deleted, and the registration lacks, is only the flat container lagging.
  const unlocated = absent.filter((version) => !found.has(versionKey(version)) && !isLive.has(versionKey(version)));
  const isSettled = unlocated.length === 0 && missing.length === unaccounted.length;
  return { ...nothing, missing, unlocated, etag: isSettled ? listed.etag : null };
}
