import { ExplainedError } from '../errors.js';
import { enabledKinds } from '../license/sources.js';
import type { PackageRef } from '../manifest/package-ref.js';
import { foldId } from '../nuget/id.js';
import { counted } from '../numbers.js';
import { countLookupsFor } from '../store/licenses/outlook.js';
import { prioritizeVersions } from '../store/licenses/urgency.js';
import { lookUpVersions } from '../store/version-lookup.js';
import { waitForLookups } from './commands/enrich.js';
import type { CommonFlags } from './options.js';
import { requestResync } from './request-resync.js';
import type { Session } from './session.js';
import { requireSource } from './source-check.js';
import { withWorker, type WorkSession } from './temporal-session.js';

/** Backfills missing packages, and has pending licenses looked up first. Temporal is touched only for one of those. */
export async function fetchWhatIsLacking(flags: CommonFlags, session: Session, refs: PackageRef[]): Promise<void> {
  const { db, settings } = session;
  const missing = (await lookUpVersions(db, refs)).filter(({ row }) => !row).map(({ ref }) => foldId(ref.id));
  const pending = await prioritizePending(session, refs);
  if (missing.length === 0 && (await countLookupsFor(db, enabledKinds(settings.licenseSources), pending)) === 0) return;
  const fetch = async (working: WorkSession): Promise<void> => {
    if (missing.length > 0) await backfill(working, [...new Set(missing)]);
    await waitForLookups(working, await prioritizePending(working, refs));
  };
  await withWorker(flags, fetch, { check: requireSource });
}

async function prioritizePending({ db }: Session, refs: PackageRef[]): Promise<number[]> {
  const pending = (await lookUpVersions(db, refs)).flatMap(({ row }) =>
    row?.status === 'pending' ? row.versionId : [],
  );
  await prioritizeVersions(db, pending);
  return pending;
}

async function backfill(session: WorkSession, packages: string[]): Promise<void> {
  const { log } = session;
  log.info(`Fetching ${counted(packages.length, 'package')}.`);
  const report = await requestResync(session, { packages });
  if (report.state === 'failed') throw new ExplainedError(`Cannot fetch the missing packages: ${report.error}`);
  for (const { id, outcome, deadLetters, error } of report.packages) {
    if (outcome === 'unknown') log.warn(`The source has no package ${id}.`);
    if (outcome === 'failed') log.warn(`${id} was not fetched whole: ${error ?? counted(deadLetters, 'dead letter')}.`);
  }
}
