import { setMaxListeners } from 'node:events';
import { Context } from '@temporalio/activity';
import type { Log } from '../log.js';
import type { Feed } from '../nuget/feed.js';
import type { Database } from '../store/database.js';
import type { PackageIds } from '../store/package-ids.js';
import type { RoundsUnderWay } from './rounds-under-way.js';

export interface Dependencies {
  db: Database;
  packageIds: PackageIds;
  rounds: RoundsUnderWay;
  feed: Feed;
  log: Log;
}

/** Aborts when the activity is cancelled or has timed out, or its worker is stopping. */
export function activitySignal(): AbortSignal {
  const signal = Context.current().cancellationSignal;
  // During a pause, each of a batch's requests listens to it.
  setMaxListeners(0, signal);
  return signal;
}
