import type { Client, WorkflowStartOptions } from '@temporalio/client';
import type { WorkerOptions } from '@temporalio/worker';
import { frontierActivities } from './activities/frontier.js';
import { PARTITIONS } from './frontier/routing.js';
import { LookupRunner } from './frontier/runner.js';
import type { Log } from './log.js';
import type { Feed } from './nuget/feed.js';
import { repeat } from './repeat.js';
import type { Settings } from './settings.js';
import type { Database } from './store/database.js';
import { hasRelabelling } from './store/licenses/relabel-queue.js';
import { relabelQueued } from './store/licenses/relabel.js';
import { hasOutdatedTexts, reidentifyTexts } from './store/licenses/texts.js';
import { frontierWorkflowId, wakeSignal } from './workflows/wake.js';

const WAKE_CHECK_MS = 500;
const EAGER_WAKES = 3;
const CHECKS_PER_LATE_WAKE = 6;
const LEFTOVER_CHECK_MS = 2000;

interface LicenseWorkerSetup {
  settings: Settings;
  db: Database;
  feed: Feed;
  log: Log;
  client: Client;
  taskQueue: string;
  /** Called when there is a first lookup to make: many a sync has none, and a worker takes a second to start. */
  startPolling: (options: WorkerOptions) => Promise<void>;
}

function licenseWorkerOptions(taskQueue: string, runner: LookupRunner): WorkerOptions {
  return {
    taskQueue,
    activities: frontierActivities(runner),
    maxConcurrentActivityTaskExecutions: 2 * PARTITIONS.length,
    maxConcurrentActivityTaskPolls: 1,
    maxConcurrentWorkflowTaskPolls: 2,
    // Its histories are short and its tasks rare. Without a cache, no task waits for a worker that has gone.
    maxCachedWorkflows: 0,
  };
}

/** The worker watches the frontier and wakes its workflows, so a catalog page sends no signal at all. */
export function startLookups(setup: LicenseWorkerSetup): Pick<LookupRunner, 'windDown' | 'stop'> {
  const { db, log, client, taskQueue, startPolling } = setup;
  const runner = new LookupRunner(setup);
  const stopped = new AbortController();
  let checksNeglected = new Map<number, number>();
  let isPolling = false;
  const chores = [
    repeat(log, 'wake the license frontier', WAKE_CHECK_MS, async () => {
      const neglected = await runner.neglectedPartitions();
      if (neglected.length > 0 && !isPolling) {
        await startPolling(licenseWorkerOptions(taskQueue, runner));
        isPolling = true;
      }
      checksNeglected = new Map(neglected.map((partition) => [partition, (checksNeglected.get(partition) ?? 0) + 1]));
      for (const [partition, checks] of checksNeglected) {
        // A partition that stays due is most likely in another worker's hands.
        if (checks > EAGER_WAKES && checks % CHECKS_PER_LATE_WAKE !== 0) continue;
        const options = { ...frontierOptions(taskQueue, partition), signal: wakeSignal };
        await client.workflow.signalWithStart('licenseFrontier', options);
      }
    }),
    repeat(log, 'bring license labels up to date', LEFTOVER_CHECK_MS, async () => {
      if (await hasRelabelling(db)) await relabelQueued(db, stopped.signal);
      while (!stopped.signal.aborted && !runner.share.catalogIsBusy && (await hasOutdatedTexts(db))) {
        await reidentifyTexts(db);
        await relabelQueued(db, stopped.signal);
      }
    }),
  ];
  return {
    windDown: () => runner.windDown(),
    async stop() {
      stopped.abort();
      await Promise.all([runner.stop(), ...chores.map((stop) => stop())]);
    },
  };
}

function frontierOptions(taskQueue: string, partition: number): WorkflowStartOptions {
  return {
    workflowId: frontierWorkflowId(partition),
    taskQueue,
    args: [{ partition }],
    workflowIdConflictPolicy: 'USE_EXISTING',
    staticSummary: `Looks up licenses for partition ${partition}`,
  };
}
