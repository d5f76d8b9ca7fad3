import { NativeConnection, Worker, type WorkerOptions } from '@temporalio/worker';
import { catalogActivities } from './activities/index.js';
import { ensureFrontier, licenseWorkerOptions, startLookups } from './license-worker.js';
import type { Log } from './log.js';
import { Feed } from './nuget/feed.js';
import { repeat } from './repeat.js';
import type { Settings } from './settings.js';
import type { Database } from './store/database.js';
import { PackageIds } from './store/package-ids.js';
import { readState } from './store/state.js';
import type { TemporalAccess } from './temporal/connect.js';
import { ensureListener } from './temporal/listener.js';
import { heartbeatWhileRunning, installRuntime, WORKFLOW_BUNDLE } from './temporal/runtime.js';
import { taskQueues } from './workflows/names.js';

const PAUSE_CHECK_MS = 500;
const STANDING_WORKFLOW_CHECK_MS = 15_000;

export interface WorkerSetup {
  settings: Settings;
  source: string;
  db: Database;
  temporal: TemporalAccess;
  log: Log;
}

export interface RunningWorker {
  /** Settles when the worker has ended. Before `stop`, that means it failed. */
  finished: Promise<unknown>;
  stop(): Promise<void>;
}

/** Builds the activities' dependencies, and polls this database's task queues until stopped. */
export async function startWorker({ settings, source, db, temporal, log }: WorkerSetup): Promise<RunningWorker> {
  installRuntime(log, settings.metricsAddress);
  const { client } = temporal;
  const { databaseId, paused } = await readState(db);
  const queues = taskQueues(databaseId);
  const feed = new Feed({ source, concurrency: settings.concurrency, requestTimeoutMs: settings.requestTimeout });
  feed.pool.paused = paused;
  const deps = { db, feed, log, packageIds: new PackageIds(db) };
  const looksUp = settings.licenseSources.length > 0;

  // They are started again if someone ends them, or Temporal loses them.
  const ensureStandingWorkflows = async (): Promise<void> => {
    await Promise.all([ensureListener(client, queues.catalog), looksUp && ensureFrontier(client, queues.licenses)]);
  };
  await ensureStandingWorkflows();

  const connection = await NativeConnection.connect(temporal.connectionOptions);
  const shared = {
    connection,
    namespace: client.options.namespace,
    workflowBundle: WORKFLOW_BUNDLE,
    interceptors: { activity: [heartbeatWhileRunning] },
    maxHeartbeatThrottleInterval: '3s',
    stickyQueueScheduleToStartTimeout: '3s',
    maxCachedWorkflows: 200,
  } satisfies Partial<WorkerOptions>;
  const lookups = looksUp ? startLookups({ ...deps, settings, client, taskQueue: queues.licenses }) : null;
  const workers = await Promise.all([
    Worker.create({
      ...shared,
      taskQueue: queues.catalog,
      activities: catalogActivities(deps),
      // Requests are bounded by the feed's pool, so a slot costs little, and a resync should always find one.
      maxConcurrentActivityTaskExecutions: 64,
    }),
    ...(lookups ? [Worker.create({ ...shared, ...licenseWorkerOptions(queues.licenses, lookups.runner) })] : []),
  ]);

  const chores = [
    repeat(log, 'see whether the crawl is paused', PAUSE_CHECK_MS, async () => {
      feed.pool.paused = (await readState(db)).paused;
    }),
    repeat(log, 'check on the standing workflows', STANDING_WORKFLOW_CHECK_MS, ensureStandingWorkflows),
  ];
  const runs = workers.map((worker) => worker.run());
  return {
    finished: Promise.race(runs),
    async stop() {
      for (const worker of workers) if (worker.getState() === 'RUNNING') worker.shutdown();
      await lookups?.runner.windDown();
      await Promise.all([lookups?.stop(), ...chores.map((stop) => stop()), feed.close()]);
      await Promise.allSettled(runs);
      await connection.close();
    },
  };
}
