import { mustGet } from '../../collections.js';
import type { LicenseLabel } from '../../license/label.js';
import { resolveLicense, type Resolution } from '../../license/resolve.js';
import type { Sql } from '../database.js';
import { queueFollowup } from '../followups.js';
import { isDeleted, type VersionRow } from '../version-rows.js';
import { lockLabelRows, writeLabelRows, type LabelRow } from './label-rows.js';
import { holdOverrides, overridingLabel } from './overrides.js';
import { ensureSources, sourceKey } from './source-rows.js';

type WrittenVersion = VersionRow & { id: number; stored: unknown };

/**
 * Gives versions that a leaf has just written their license rows, and returns each one's label before and after. Those
 * that depend on a source are queued, and get their labels from its readings outside the leaf's transaction.
 */
export async function writeVersionLicenses(
  tx: Sql,
  versions: WrittenVersion[],
  followupPage: number,
): Promise<Map<number, { before: LicenseLabel | undefined; after: LicenseLabel }>> {
  const declarations = versions.map(resolveUnread);
  const firstSources = declarations
    .map((declaration) => declaration?.trail[0])
    .filter((source) => source !== undefined);
  const sourceIds = await ensureSources(tx, firstSources);
  const storedIds = versions.filter(({ stored }) => stored).map(({ id }) => id);
  const before = await lockLabelRows(tx, storedIds);
  const packageIds = versions.map(({ head }) => head.packageId);
  const overrides = await holdOverrides(tx, packageIds);
  const labelRowOf = ({ id, head }: WrittenVersion, n: number): LabelRow | undefined => {
    const declaration = declarations[n];
    const old = before.get(id);
    const live = !isDeleted(head);
    if (!declaration) return old && { ...old, live };
    const first = declaration.trail[0];
    const sourceId = first ? mustGet(sourceIds, sourceKey(first)) : null;
    if (old && sourceId !== null && old.sourceId === sourceId) return { ...old, live };
    const { status, expression, source, inferred } = overridingLabel(overrides, head) ?? declaration.label;
    return { versionId: id, sourceId, readingId: null, status, expression, source, inferred, live };
  };
  const after = versions.map(labelRowOf).filter((row) => row !== undefined);
  const dependent = after.filter((row) => row.sourceId !== null).map((row) => row.versionId);
  await queueFollowup(tx, 'license', followupPage, dependent);
  await writeLabelRows(tx, before, after);
  return new Map(after.map((row) => [row.versionId, { before: before.get(row.versionId), after: row }]));
}

function resolveUnread({ head, details }: WrittenVersion): Resolution | null {
  if (!details) return null;
  const { licenseExpression, licenseFile, licenseUrl, projectUrl, repository } = details;
  const facts = {
    name: head.name,
    version: head.version,
    published: null,
    licenseExpression,
    licenseFile,
    licenseUrl,
    projectUrl,
    repositoryUrl: repository?.url ?? null,
    repositoryCommit: repository?.commit ?? null,
  };
  return resolveLicense(facts, () => []);
}
