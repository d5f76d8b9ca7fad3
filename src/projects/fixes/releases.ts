import type { Sql } from '../../db/database.js';
import { licenseJudge, type LicenseJudge } from '../../licenses/license-judge.js';
import type { DependencyGroup } from '../../nuget/leaf.js';
import { packageKey } from '../../nuget/package-ref.js';
import { advisoryIdOf } from '../../packages/advisory-id.js';
import { findPackage } from '../../packages/packages.js';
import { readUpgrades, type Upgrade } from '../../packages/safe-versions.js';
import { lookUpVersions } from '../../packages/version-lookup.js';
import { isListed, toRecord, type VersionRecord } from '../../packages/version-records.js';
import { fails } from '../check/findings.js';
import type { CheckRules } from '../check/rules.js';
import { exceptionsOf, type Exceptions } from '../policy/exceptions.js';

export interface Named {
  id: string;
  version: string;
}

export interface Release extends Pick<Upgrade, 'advisories' | 'isDeprecated'> {
  isListed: boolean;
  groups: DependencyGroup[];
  /** Why its license would fail the check, or null. */
  licenseFault: string | null;
}

/** What the copy says of the versions that a search meets, each read once. */
export class Releases {
  private readonly known = new Map<string, Release | undefined>();
  private readonly upgrades = new Map<string, Upgrade[]>();

  private readonly judge: LicenseJudge;
  private readonly exceptions: Exceptions;

  constructor(
    private readonly sql: Sql,
    private readonly rules: CheckRules,
  ) {
    this.judge = licenseJudge(rules);
    this.exceptions = exceptionsOf(rules.policy);
  }

  async read(names: Named[]): Promise<void> {
    const unread = new Map(
      names.map((name) => [packageKey(name), name] as const).filter(([key]) => !this.known.has(key)),
    );
    for (const { ref, row } of await lookUpVersions(this.sql, [...unread.values()])) {
      this.known.set(
        packageKey(ref),
        row && {
          advisories: (row.vulnerabilities ?? []).map(({ advisoryUrl }) => advisoryIdOf(advisoryUrl)),
          isDeprecated: row.deprecation !== null,
          isListed: isListed(row.standing),
          groups: row.dependencyGroups ?? [],
          licenseFault: this.licenseFaultOf(ref, toRecord(row, ref.id, null).license),
        },
      );
    }
  }

  /** Undefined unless it was read, and is in the copy. */
  of(name: Named): Release | undefined {
    return this.known.get(packageKey(name));
  }

  /** The listed versions above this one, ascending. */
  async above(name: Named): Promise<Upgrade[]> {
    let found = this.upgrades.get(packageKey(name));
    if (found) return found;
    const owner = await findPackage(this.sql, name.id);
    const used = owner ? [{ packageId: owner.packageId, version: name.version }] : [];
    found = [];
    for await (const [, upgrades] of readUpgrades(this.sql, used)) found = upgrades;
    this.upgrades.set(packageKey(name), found);
    return found;
  }

  /** A license that is still to be read may well pass, so it stands in no fix's way. */
  private licenseFaultOf(name: Named, license: VersionRecord['license']): string | null {
    const message = license.status === 'pending' ? null : this.judge(license.expression ?? license.ref);
    if (message === null) return null;
    return this.exceptions.apply(name, [{ kind: 'license', message }]).some((each) => fails(each, this.rules))
      ? message
      : null;
  }
}
