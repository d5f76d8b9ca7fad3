import { ExplainedError } from '../errors.js';
import type { PackageRef } from '../manifest/package-ref.js';
import { foldId } from '../nuget/id.js';
import { lookUpVersions } from '../store/version-lookup.js';
import type { CommonFlags } from './options.js';
import { counted } from './output.js';
import { requestResync } from './request-resync.js';
import type { Session } from './session.js';
import { requireSource } from './source-check.js';
import { withWorker, type WorkSession } from './temporal-session.js';

/** Backfills the packages that are missing. Temporal is not touched when nothing is. */
export async function fetchWhatIsLacking(flags: CommonFlags, { db }: Session, refs: PackageRef[]): Promise<void> {
  const missing = (await lookUpVersions(db, refs)).filter(({ row }) => !row).map(({ ref }) => foldId(ref.id));
  if (missing.length === 0) return;
  await withWorker(flags, (session) => backfill(session, [...new Set(missing)]), { check: requireSource });
}

async function backfill(session: WorkSession, packages: string[]): Promise<void> {
  session.log.info(`Fetching ${counted(packages.length, 'package')}.`);
  const report = await requestResync(session, { packages });
  if (report.state === 'failed') throw new ExplainedError(`Cannot fetch the missing packages: ${report.error}`);
}
