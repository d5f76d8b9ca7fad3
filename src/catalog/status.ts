import type { Wait } from '../nuget/feed.js';
import { latestPossibleStamp, stampBefore, type Bounds, type Stamp } from '../nuget/stamp.js';
import type { Context } from '../db/context.js';
import type { Sql } from '../db/database.js';
import { readFrontierStatus, type FrontierStatus } from '../licenses/frontier/status.js';
import { readLicenseCounts } from '../licenses/labels/counts.js';
import { readFailing, type Failing } from './failing-syncs.js';
import { readNotAskedFor, type NotAskedFor } from './not-asked-for.js';
import { lastStampToRead, type PageCounts } from './pages.js';
import { readState } from '../db/state.js';
import { readWaits } from './waits.js';
import { readWidth } from './worker-widths.js';

export interface Totals {
  /** `failed` could not be fetched, crawled or read whole. `short` hold less than the index says, accepted or not. */
  pages: { total: number; complete: number; failed: number; short: number };
  /** `acknowledged` is the part of `failed` that someone has accepted. */
  leaves: PageCounts & { acknowledged: number };
}

export interface Status extends Totals {
  source: string | null;
  paused: boolean;
  completeThrough: Stamp | null;
  newestCrawled: Stamp | null;
  lagSeconds: number | null;
  indexStamp: Stamp | null;
  indexReadAt: Date | null;
  /** The start of the last sync that left nothing due. */
  syncedAt: Date | null;
  /** A fault that stopped a workflow, and that no sync has got past since. */
  failure: { message: string; at: Date } | null;
  /** Syncs do not get through: the source does not answer, or there is a `failure`. */
  failing: Failing | null;
  /** The part of the open `pages` and the pending `leaves` that `--since` leaves out. */
  notAskedFor: NotAskedFor | null;
  waiting: Wait[];
  /** Requests to the source at once, over all workers. Null while none is asking it. */
  width: number | null;
  licenses: Awaited<ReturnType<typeof readLicenseCounts>>;
  frontier: FrontierStatus;
  sweep: {
    state: 'not-started' | 'running' | 'done';
    packagesChecked: number;
    packagesTotal: number;
    /** Packages whose version list could not be read at the last try, by a sweep or otherwise. */
    packagesFailed: number;
    /** The part of those that someone has accepted. */
    packagesAcknowledged: number;
  };
}

/** How far the crawl is. */
export function status({ db }: Pick<Context, 'db'>): Promise<Status> {
  return readStatus(db);
}

/** Everything here comes from page rows and tallies, so it takes the same time at any size. */
export async function readStatus(sql: Sql): Promise<Status> {
  const state = await readState(sql);
  const { newestCrawled } = await sql.only<{ newestCrawled: Stamp | null }>(
    'SELECT MAX(planned_stamp) AS newestCrawled FROM catalog_page WHERE applied + superseded > 0',
  );
  const { packagesTotal, ...listings } = await sql.only<Omit<Status['sweep'], 'state' | 'packagesChecked'>>(
    `SELECT (SELECT COALESCE(MAX(id), 0) FROM package) AS packagesTotal,
            COUNT(*) AS packagesFailed, COUNT(IF(acknowledged, 1, NULL)) AS packagesAcknowledged
     FROM package_listing WHERE failed = TRUE`,
  );
  return {
    source: state.source,
    paused: state.paused,
    completeThrough: await readCompleteThrough(sql),
    newestCrawled,
    lagSeconds:
      newestCrawled === null ? null : Math.max(0, Math.round((Date.now() - Date.parse(newestCrawled)) / 1000)),
    indexStamp: state.indexStamp,
    indexReadAt: state.indexReadAt,
    syncedAt: state.syncedAt,
    failure: state.failure && state.failedAt ? { message: state.failure, at: state.failedAt } : null,
    failing: await readFailing(sql),
    notAskedFor: await readNotAskedFor(sql),
    waiting: await readWaits(sql),
    width: await readWidth(sql),
    ...(await readTotals(sql)),
    licenses: await readLicenseCounts(sql),
    frontier: await readFrontierStatus(sql),
    sweep: {
      state: state.sweepFinishedAt ? 'done' : state.sweepStartedAt ? 'running' : 'not-started',
      packagesChecked: state.sweepFinishedAt ? packagesTotal : state.sweepCursor,
      packagesTotal,
      ...listings,
    },
  };
}

/** Leaves that the index announces, but no page has yet listed, count as pending. */
export async function readTotals(sql: Sql, bounds: Bounds = {}): Promise<Totals> {
  const { total, complete, failedPages, short, ...leaves } = await sql.only<
    Totals['leaves'] & Record<'total' | 'complete' | 'failedPages' | 'short', number>
  >(
    `SELECT COUNT(IF(id >= 0, 1, NULL)) AS total, COUNT(IF(id >= 0 AND complete, 1, NULL)) AS complete,
            COUNT(COALESCE(last_error, IF(short_acknowledged, NULL, shortfall))) AS failedPages, COUNT(shortfall) AS short,
            SUM(applied) AS applied, SUM(superseded) AS superseded,
            SUM(pending + IF(planned, 0, GREATEST(index_count - item_count, 0))) AS pending,
            SUM(failed) AS failed, SUM(acknowledged) AS acknowledged
     FROM catalog_page WHERE id < 0 OR index_stamp BETWEEN ? AND ?`,
    [bounds.since ?? '', await lastStampToRead(sql, bounds)],
  );
  return { pages: { total, complete, failed: failedPages, short }, leaves };
}

/** Dead letters and failed pages that nobody has accepted. */
export function countFindings({ pages, leaves }: Totals): number {
  return pages.failed + leaves.failed - leaves.acknowledged;
}

/** Whatever keeps a sync from calling the copy sound. */
export function countFailures({ sweep, failure, ...totals }: Status): number {
  return countFindings(totals) + sweep.packagesFailed - sweep.packagesAcknowledged + (failure ? 1 : 0);
}

/** The end of the unbroken run of closed pages, held below any item that is still pending. */
async function readCompleteThrough(sql: Sql): Promise<Stamp | null> {
  const { firstOpen, oldestPending } = await sql.only<Record<'firstOpen' | 'oldestPending', Stamp | null>>(
    // A stamp in the future does not say where the page belongs.
    `SELECT MIN(IF(index_stamp > ?, COALESCE(planned_stamp, ''), index_stamp)) AS firstOpen,
            MIN(oldest_pending_stamp) AS oldestPending
     FROM catalog_page WHERE id >= 0 AND NOT complete`,
    [latestPossibleStamp()],
  );
  // A page that has only grown since it closed is still complete up to what it held then.
  const { through } = await sql.only<{ through: Stamp | null }>(
    `SELECT MAX(LEAST(index_stamp, planned_stamp)) AS through FROM catalog_page
     WHERE id >= 0 AND (index_stamp < ? OR (index_stamp = ? AND NOT planned AND planned_stamp < index_stamp))`,
    [firstOpen ?? '~', firstOpen],
  );
  return through !== null && oldestPending !== null && oldestPending <= through ? stampBefore(oldestPending) : through;
}
