import { groupBy } from '../collections.js';
import { foldId } from '../nuget/id.js';
import type { Sql } from './database.js';
import { SELECT_RECORDS, toRecord, type RecordRow, type VersionRecord } from './version-records.js';

export interface PackageRow {
  packageId: number;
  lowerId: string;
  id: string;
  highestVersion: string | null;
  latestVersion: string | null;
  latestStableVersion: string | null;
}

export const PACKAGE_COLUMNS = `p.id AS packageId, p.lower_id AS lowerId, p.name AS id, p.highest_version AS highestVersion,
  p.latest_version AS latestVersion, p.latest_stable_version AS latestStableVersion`;

const PACKAGES_PER_READ = 500;
const VERSIONS_PER_READ = 2000;

/** Finds a package in any letter case. One that is only depended on has a row too, but no versions. */
export function findPackage(sql: Sql, id: string): Promise<PackageRow | undefined> {
  return sql.row(`SELECT ${PACKAGE_COLUMNS} FROM package AS p WHERE p.lower_id = ?`, [foldId(id)]);
}

/** One package's versions in ascending order, tombstones included. */
export async function* versionsOfPackage(sql: Sql, { packageId, id }: PackageRow): AsyncGenerator<VersionRecord> {
  const toNextRecord = numbering(id);
  for (let after: Buffer | undefined = Buffer.alloc(0); after;) {
    const rows: RecordRow[] = await sql.rows(
      `${SELECT_RECORDS} WHERE v.package_id = ? AND v.version_key > ? ORDER BY v.version_key LIMIT ${VERSIONS_PER_READ}`,
      [packageId, after],
    );
    yield* rows.map(toNextRecord);
    after = rows[VERSIONS_PER_READ - 1]?.versionKey;
  }
}

/** Every version, by folded id and then ascending, tombstones included. It holds a few thousand at a time. */
export async function* allVersions(sql: Sql): AsyncGenerator<VersionRecord> {
  for (let after: string | undefined = ''; after !== undefined;) {
    const packages: (PackageRow & { versions: number })[] = await sql.rows(
      `SELECT ${PACKAGE_COLUMNS}, (SELECT COUNT(*) FROM package_version WHERE package_id = p.id) AS versions
       FROM package AS p WHERE p.lower_id > ? ORDER BY p.lower_id LIMIT ${PACKAGES_PER_READ}`,
      [after],
    );
    let group: PackageRow[] = [];
    let size = 0;
    for (const row of packages) {
      if (size + row.versions > VERSIONS_PER_READ) {
        yield* await versionsOfSmallPackages(sql, group);
        [group, size] = [[], 0];
      }
      if (row.versions > VERSIONS_PER_READ) {
        yield* versionsOfPackage(sql, row);
      } else {
        group.push(row);
        size += row.versions;
      }
    }
    yield* await versionsOfSmallPackages(sql, group);
    after = packages[PACKAGES_PER_READ - 1]?.lowerId;
  }
}

async function versionsOfSmallPackages(sql: Sql, packages: PackageRow[]): Promise<VersionRecord[]> {
  if (packages.length === 0) return [];
  const rows = await sql.rows<RecordRow>(`${SELECT_RECORDS} WHERE v.package_id IN (?)`, [
    packages.map(({ packageId }) => packageId),
  ]);
  const rowsOf = groupBy(
    rows.sort((a, b) => a.versionKey.compare(b.versionKey)),
    (row) => row.packageId,
  );
  return packages.flatMap(({ packageId, id }) => (rowsOf.get(packageId) ?? []).map(numbering(id)));
}

/** Turns one package's rows into records as they pass in ascending order. */
function numbering(packageName: string): (row: RecordRow) => VersionRecord {
  let live = 0;
  return (row) => toRecord(row, packageName, row.standing === 'deleted' ? null : ++live);
}
