import { compareText, groupBy } from '../collections.js';
import { messageOf } from '../errors.js';
import { NO_LICENSE, type LicenseLabel } from '../license/label.js';
import { laterStamp } from '../nuget/stamp.js';
import { recordChanges, type VersionChange, type VersionState } from './change-events.js';
import { isDataError, type Database, type Sql } from './database.js';
import { addEdges, dependencyNames, removeOutdatedEdges, type Dependent } from './dependency-edges.js';
import { queueFollowup } from './followups.js';
import { markSettled, recountPages, versionOf, type LeafFailure, type PendingLeaf } from './ledger.js';
import { writeVersionLicenses } from './licenses/version-licenses.js';
import { mergeLeaves, type LoadedLeaf, type Merged } from './merge.js';
import type { PackageIds } from './package-ids.js';
import { insertVersions, isDeleted, lockVersions, rewriteVersions } from './version-rows.js';
import type { StoredVersion, VersionHead } from './version-rows.js';

export interface LeafCommit {
  loaded: LoadedLeaf[];
  /** Older than a leaf that is already committed. */
  superseded: PendingLeaf[];
  /** For a loaded leaf, the older ones of its version. They are superseded if and when it commits. */
  outranked: Map<PendingLeaf, PendingLeaf[]>;
  /** The page whose children sort these packages and look at their licenses. */
  followupPage: number;
  /** Whether to queue the packages for a comparison with the flat container. */
  backfill: boolean;
}

interface Write extends Merged {
  stored: StoredVersion | undefined;
}

/**
 * Commits the leaves' data together with their progress. When MySQL refuses a row, the rest still land, and the refused
 * leaves are returned. Any other error is thrown.
 */
export async function commitLeaves(
  store: { db: Database; packageIds: PackageIds },
  commit: LeafCommit,
): Promise<LeafFailure[]> {
  const { loaded, superseded } = commit;
  if (loaded.length + superseded.length === 0) return [];
  try {
    const names = loaded.flatMap(({ details }) => (details ? dependencyNames(details.dependencyGroups) : []));
    const dependencyIds = await store.packageIds.resolve(names);
    await store.db.transaction(async (tx, isRetry) =>
      writeLeaves(tx, commit, await chooseWinners(tx, loaded, isRetry), dependencyIds),
    );
    return [];
  } catch (error) {
    const [first] = loaded;
    if (!first || !isDataError(error)) throw error;
    if (loaded.length === 1) {
      await commitLeaves(store, { ...commit, loaded: [] });
      return [{ leaf: first.row, reason: 'rejected', message: `MySQL refused it: ${messageOf(error)}` }];
    }
    const half = Math.ceil(loaded.length / 2);
    return [
      ...(await commitLeaves(store, { ...commit, loaded: loaded.slice(0, half) })),
      ...(await commitLeaves(store, { ...commit, loaded: loaded.slice(half), superseded: [] })),
    ];
  }
}

async function writeLeaves(
  tx: Sql,
  commit: LeafCommit,
  writes: Write[],
  dependencyIds: Map<string, number>,
): Promise<void> {
  const written = await writeVersions(tx, writes, dependencyIds);
  const packageIds = writes.map(({ head }) => head.packageId);
  await queueFollowup(tx, 'sort', commit.followupPage, packageIds);
  if (commit.backfill) await queueFollowup(tx, 'backfill', commit.followupPage, packageIds);
  await writeProgress(tx, commit, writes);
  const licenses = await writeVersionLicenses(tx, written, commit.followupPage);
  await recordChanges(
    tx,
    written.map(({ id, head, stored }): VersionChange => ({
      packageId: head.packageId,
      version: head.version,
      occurredAt: laterStamp(head.detailsStamp ?? '', head.deleteStamp),
      before: stored ? stateOf(stored, licenses.get(id)?.before) : null,
      after: stateOf(head, licenses.get(id)?.after),
    })),
  );
}

/** A version that was absent a moment ago is not looked for, until a duplicate key shows that someone has added one. */
async function chooseWinners(tx: Sql, loaded: LoadedLeaf[], isRetry: boolean): Promise<Write[]> {
  const inKeyOrder = loaded.toSorted(
    ({ row: a }, { row: b }) => a.packageId - b.packageId || compareText(a.versionKey, b.versionKey),
  );
  const locked = await lockVersions(
    tx,
    inKeyOrder.map(({ row }) => row).filter((row) => isRetry || row.isStored),
  );
  const storedVersions = new Map(locked.map((stored) => [versionOf(stored), stored]));
  return [...groupBy(inKeyOrder, ({ row }) => versionOf(row))].flatMap(([version, leaves]) => {
    const stored = storedVersions.get(version);
    const merged = mergeLeaves(stored, leaves);
    return merged.winners.length > 0 ? [{ ...merged, stored }] : [];
  });
}

async function writeVersions(
  tx: Sql,
  writes: Write[],
  dependencyIds: Map<string, number>,
): Promise<(Write & { id: number })[]> {
  const existing = writes.flatMap((write) => (write.stored ? [{ ...write, id: write.stored.id }] : []));
  await removeOutdatedEdges(tx, dependentsAmong(existing));
  await rewriteVersions(tx, existing);
  const fresh = writes.filter((write) => !write.stored);
  const ids = await insertVersions(tx, fresh);
  const written = [...existing, ...fresh.map((write, n) => ({ ...write, id: ids[n] as number }))];
  await addEdges(tx, dependentsAmong(written), dependencyIds);
  return written;
}

async function writeProgress(tx: Sql, { loaded, superseded, outranked }: LeafCommit, writes: Write[]): Promise<void> {
  // A leaf of another kind than its item promised was overwritten at its URL by a later commit.
  const applied = new Set(
    writes.flatMap(({ winners }) =>
      winners.filter(({ row, details }) => (row.kind === 'details') === Boolean(details)),
    ),
  );
  const overtaken = loaded.flatMap((leaf) => [
    ...(applied.has(leaf) ? [] : [leaf.row]),
    ...((leaf.details && outranked.get(leaf.row)) ?? []),
  ]);
  await markSettled(
    tx,
    [...applied].map(({ row }) => row),
    'applied',
  );
  await markSettled(tx, [...superseded, ...overtaken], 'superseded');
  await recountPages(tx, [...loaded.map(({ row }) => row), ...superseded, ...overtaken]);
}

function dependentsAmong(writes: (Write & { id: number })[]): Dependent[] {
  return writes.flatMap(({ id, details }) => (details ? [{ versionId: id, groups: details.dependencyGroups }] : []));
}

function stateOf(head: VersionHead, license: LicenseLabel = NO_LICENSE): VersionState {
  const { listed, deprecation, vulnerabilities } = head;
  return { listed, deleted: isDeleted(head), deprecation, vulnerabilities, license };
}
