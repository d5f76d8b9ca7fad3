import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { chunks } from '../collections.js';
import { isDatabaseOutage } from '../store/database.js';
import { readFinishedRequest, type ResyncReport } from '../store/resync-requests.js';
import { signalListener } from '../temporal/listener.js';
import { resyncSignal, type ResyncRequest } from '../workflows/messages.js';
import type { WorkSession } from './temporal-session.js';

/** Keeps a signal far below Temporal's payload limit. */
const PACKAGES_PER_SIGNAL = 1000;
const POLL_MS = 200;

/** Sends the resync signal and waits for the outcome. A long list of packages goes as several signals, in turn. */
export async function requestResync(
  session: WorkSession,
  { packages = [], ...rest }: ResyncRequest,
): Promise<ResyncReport> {
  const parts: ResyncRequest[] = chunks(packages, PACKAGES_PER_SIGNAL).map((some) => ({ packages: some }));
  if (rest.all || rest.since || rest.pages?.length) parts.push(rest);
  const reports: ResyncReport[] = [];
  for (const part of parts) {
    const requestId = randomUUID();
    await signalListener(session.client, session.queues.catalog, resyncSignal, { ...part, requestId });
    reports.push(await waitForReport(session, requestId));
  }
  const failed = reports.find((report) => report.state === 'failed');
  return {
    state: failed ? 'failed' : 'done',
    error: failed?.error ?? null,
    packages: reports.flatMap((report) => report.packages),
    pages: reports.flatMap((report) => report.pages),
  };
}

async function waitForReport({ db, signal }: WorkSession, requestId: string): Promise<ResyncReport> {
  for (; ; await sleep(POLL_MS, undefined, { signal })) {
    try {
      const report = await readFinishedRequest(db, requestId);
      if (report) return report;
    } catch (error) {
      // The worker waits an outage out, and says so.
      if (!isDatabaseOutage(error)) throw error;
    }
  }
}
