import { hash } from 'node:crypto';
import { compareText, groupBy, mustGet } from '../../collections.js';
import { readDeclaration, type SourceRef } from '../../license/declared.js';
import type { LicenseLabel } from '../../license/label.js';
import { foldId } from '../../nuget/id.js';
import { fromHex, type Sql } from '../database.js';
import { queueFollowup } from '../followups.js';
import { isDeleted, type VersionRow } from '../version-rows.js';

interface LicenseRow extends LicenseLabel {
  versionId: number;
  sourceId: number | null;
  live: boolean;
}

type WrittenVersion = VersionRow & { id: number; stored: unknown };

/** Gives versions that a leaf has just written their license rows. Returns each one's label before and after. */
export async function writeVersionLicenses(
  tx: Sql,
  versions: WrittenVersion[],
  followupPage: number,
): Promise<Map<number, { before: LicenseLabel | undefined; after: LicenseLabel }>> {
  const declarations = versions.map(
    ({ head, details }) => details && readDeclaration(details, `${foldId(head.name)}/${head.version.toLowerCase()}`),
  );
  const sourceIds = await ensureSources(
    tx,
    declarations.flatMap((declaration) => declaration?.source ?? []),
  );
  const before = await lockLicenseRows(
    tx,
    versions.filter(({ stored }) => stored).map(({ id }) => id),
  );
  const after = versions.flatMap(({ id, head }, n): LicenseRow[] => {
    const [declaration, old, live] = [declarations[n], before.get(id), !isDeleted(head)];
    if (!declaration) return old ? [{ ...old, live }] : [];
    const sourceId = declaration.source && mustGet(sourceIds, sourceKey(declaration.source));
    if (old && sourceId !== null && old.sourceId === sourceId) return [{ ...old, live }];
    return [{ ...declaration.label, versionId: id, sourceId, live }];
  });
  await tx.insert(
    'INSERT INTO version_license (version_id, source_id, status, expression, origin, inferred, live)',
    after.map((row) => [row.versionId, row.sourceId, row.status, row.expression, row.source, row.inferred, row.live]),
    `AS fresh ON DUPLICATE KEY UPDATE source_id = fresh.source_id, status = fresh.status, expression = fresh.expression,
       origin = fresh.origin, inferred = fresh.inferred, live = fresh.live`,
  );
  await queueFollowup(
    tx,
    'license',
    followupPage,
    after.flatMap((row) => (row.sourceId ? [row.versionId] : [])),
  );
  await adjustTally(tx, [...before.values()], after);
  return new Map(after.map((row) => [row.versionId, { before: before.get(row.versionId), after: row }]));
}

/** Counts these versions towards their sources' priority. */
export async function prioritizeSources(sql: Sql, versionIds: number[]): Promise<void> {
  await sql.run(
    `UPDATE license_source AS source
     JOIN (SELECT source_id, COUNT(*) AS versions FROM version_license WHERE version_id IN (?) GROUP BY source_id) AS waiting
       ON waiting.source_id = source.id
     SET source.waiting_versions = source.waiting_versions + waiting.versions`,
    [versionIds],
  );
}

function sourceKey({ kind, locator }: SourceRef): string {
  return hash('sha256', `${kind} ${locator}`, 'hex').slice(0, 32);
}

async function ensureSources(tx: Sql, sources: SourceRef[]): Promise<Map<string, number>> {
  if (sources.length === 0) return new Map();
  const byKey = [...groupBy(sources, sourceKey)].sort(([a], [b]) => compareText(a, b));
  await tx.insert(
    'INSERT IGNORE INTO license_source (key_hash, kind, locator)',
    byKey.map(([key, [{ kind, locator }]]) => [fromHex(key), kind, locator]),
  );
  const rows = await tx.rows<{ id: number; hash: string }>(
    'SELECT id, LOWER(HEX(key_hash)) AS hash FROM license_source WHERE key_hash IN (?)',
    [byKey.map(([key]) => fromHex(key))],
  );
  return new Map(rows.map((row) => [row.hash, row.id]));
}

async function lockLicenseRows(tx: Sql, versionIds: number[]): Promise<Map<number, LicenseRow>> {
  if (versionIds.length === 0) return new Map();
  const rows = await tx.rows<LicenseRow>(
    `SELECT version_id AS versionId, source_id AS sourceId, status, expression, origin AS source, inferred, live
     FROM version_license WHERE version_id IN (?) FOR UPDATE`,
    [versionIds],
  );
  return new Map(rows.map((row) => [row.versionId, row]));
}

/** Keeps the count of live versions per license, so that `status` never counts versions. */
async function adjustTally(tx: Sql, removed: LicenseRow[], added: LicenseRow[]): Promise<void> {
  const moves = [...removed.map((row) => ({ row, by: -1 })), ...added.map((row) => ({ row, by: 1 }))];
  const byLicense = groupBy(
    moves.filter(({ row }) => row.live),
    ({ row }) => `${row.status} ${row.expression}`,
  );
  await tx.insert(
    'INSERT INTO license_tally (status, expression, versions)',
    [...byLicense]
      .sort(([a], [b]) => compareText(a, b))
      .map(([, same]) => [same[0].row.status, same[0].row.expression ?? '', same.reduce((sum, { by }) => sum + by, 0)]),
    'AS moved ON DUPLICATE KEY UPDATE versions = license_tally.versions + moved.versions',
  );
}
