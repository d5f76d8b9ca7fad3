import type { LicensePolicy } from '../license/policy.js';
import { readVersion } from '../nuget/identity.js';
import { compareVersions } from '../nuget/version.js';
import type { Sql } from '../store/database.js';
import { lookUpVersions, type Lookup } from '../store/version-lookup.js';
import { toRecord, type VersionRecord } from '../store/version-records.js';
import { findingsOf, type Finding, type FindingKind } from './findings.js';
import { licenseJudge, type LicenseJudge } from './license-judge.js';
import type { Wanted, WantedPackage } from './wanted.js';

export interface CheckRules extends LicensePolicy {
  failOn: readonly FindingKind[];
}

export interface CheckedPackage {
  id: string;
  /** The version that was checked: the one listed, else the package's latest. */
  version: string | null;
  /** Null when the file named none. */
  requestedVersion: string | null;
  found: boolean;
  license: VersionRecord['license'] | null;
  /** The latest stable version, when it is above this one. */
  newerStableVersion: string | null;
  findings: Finding[];
  files: string[];
}

export interface CheckReport extends Omit<Wanted, 'packages'> {
  /** False when there is a finding of a kind in `failOn`. */
  passed: boolean;
  failOn: readonly FindingKind[];
  packages: CheckedPackage[];
}

export async function checkPackages(sql: Sql, wanted: Wanted, rules: CheckRules): Promise<CheckReport> {
  const { failOn } = rules;
  const judge = licenseJudge(rules);
  const packages = (await lookUpVersions(sql, wanted.packages)).map((lookup) => checkPackage(lookup, judge));
  const passed = !packages.some(({ findings }) => findings.some(({ kind }) => failOn.includes(kind)));
  return { passed, failOn, packages, files: wanted.files, skipped: wanted.skipped };
}

function checkPackage({ ref, owner, row }: Lookup<WantedPackage>, judge: LicenseJudge): CheckedPackage {
  const record = owner && row && toRecord(row, owner.id, null);
  const version = record?.version ?? ref.version;
  const hasVersions = owner !== undefined && owner.currentVersionId !== null;
  const missing = hasVersions ? 'the database has the package, but not this version' : 'not in the database';
  return {
    id: hasVersions ? owner.id : ref.id,
    version,
    requestedVersion: ref.version,
    found: record !== undefined,
    license: record?.license ?? null,
    newerStableVersion: ifNewer(owner?.latestStableVersion ?? null, version),
    findings: record ? findingsOf(record, judge) : [{ kind: 'missing', message: missing }],
    files: ref.files,
  };
}

function ifNewer(candidate: string | null, version: string | null): string | null {
  if (candidate === null || version === null) return null;
  return compareVersions(readVersion(candidate), readVersion(version)) > 0 ? candidate : null;
}
