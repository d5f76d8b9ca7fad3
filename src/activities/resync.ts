import { mustGet } from '../collections.js';
import { queueFollowup } from '../store/followups.js';
import { reopenPackage } from '../store/ledger.js';
import { readListings } from '../store/listings.js';
import { BACKFILL_PAGE, markForResync, readPage, type PageFilter } from '../store/pages.js';
import { closeRequest, countPackageState, openRequest, recordOutcomes } from '../store/resync-requests.js';
import type { PackageOutcome, PageOutcome } from '../store/resync-requests.js';
import { setPaused } from '../store/state.js';
import { findMissingVersions } from './backfill.js';
import type { Dependencies } from './dependencies.js';

export interface ReopenedPackage {
  id: string;
  packageId: number;
  backfilled: number;
  error: string | null;
}

export interface ResyncActivities {
  setPaused(state: { paused: boolean }): Promise<void>;
  openRequest(request: { requestId: string }): Promise<void>;
  /** Sets the packages' leaves back to pending, and adds those that only the flat container knows. */
  reopenPackages(request: { ids: string[] }): Promise<ReopenedPackage[]>;
  reportPackages(request: { requestId: string; packages: ReopenedPackage[] }): Promise<void>;
  reopenPages(filter: PageFilter): Promise<void>;
  reportPages(request: { requestId: string; pages: number[] }): Promise<void>;
  closeRequest(request: { requestId: string; error: string | null }): Promise<void>;
}

export function resyncActivities(deps: Dependencies): ResyncActivities {
  const { db, feed, packageIds } = deps;
  return {
    async setPaused({ paused }) {
      await setPaused(db, paused);
      feed.pool.paused = paused;
    },

    openRequest: ({ requestId }) => openRequest(db, requestId),

    async reopenPackages({ ids }) {
      packageIds.forget();
      const numbers = await packageIds.resolve(ids);
      const listings = await readListings(db, [...numbers.values()]);
      for (const { packageId } of listings) await reopenPackage(db, packageId);
      await queueFollowup(db, 'sort', BACKFILL_PAGE, [...numbers.values()]);
      const comparisons = await findMissingVersions(
        deps,
        listings.map((listing) => ({ ...listing, etag: null })),
        {},
      );
      const comparisonOf = new Map(comparisons.map((comparison) => [comparison.packageId, comparison]));
      return [...numbers].map(([id, packageId]) => {
        const { missing, error } = mustGet(comparisonOf, packageId);
        return { id, packageId, backfilled: missing.length, error };
      });
    },

    async reportPackages({ requestId, packages }) {
      const outcomes = packages.map(async ({ id, packageId, backfilled, error }): Promise<PackageOutcome> => {
        const { rows, versions, deadLetters } = await countPackageState(db, packageId);
        const outcome = error !== null || deadLetters > 0 ? 'failed' : rows > 0 ? 'resynced' : 'unknown';
        return { id, outcome, versions, backfilled, deadLetters, error };
      });
      await recordOutcomes(db, requestId, await Promise.all(outcomes));
    },

    reopenPages: (filter) => markForResync(db, filter),

    async reportPages({ requestId, pages }) {
      const outcomes = pages.map(async (page): Promise<PageOutcome> => {
        const row = await readPage(db, page);
        if (!row) return { page, outcome: 'unknown', deadLetters: 0, error: null };
        const deadLetters = row.failed - row.acknowledged;
        return {
          page,
          outcome: row.lastError !== null || deadLetters > 0 ? 'failed' : 'resynced',
          deadLetters,
          error: row.lastError,
        };
      });
      await recordOutcomes(db, requestId, await Promise.all(outcomes));
    },

    closeRequest: ({ requestId, error }) => closeRequest(db, requestId, error),
  };
}
