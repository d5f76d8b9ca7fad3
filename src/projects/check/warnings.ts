import { partialCopyWarning } from '../../catalog/partial-copy.js';
import type { Totals } from '../../catalog/status.js';
import { isKnownRef } from '../../licenses/known-terms.js';
import { foldId } from '../../nuget/id.js';
import { counted } from '../../support/numbers.js';
import type { VersionRecord } from '../../packages/version-records.js';
import type { Finding, FindingKind } from './findings.js';
import { DEFAULT_FAIL_ON, type CheckRules } from './rules.js';

export const USUAL_MAX_AGE_MS = 24 * 3600_000;

interface Facts {
  asOf: Date | null;
  totals: Totals;
  packages: {
    id: string;
    found: boolean;
    private: boolean;
    files: string[];
    findings: Finding[];
    license: VersionRecord['license'] | null;
  }[];
  unchecked: unknown[];
  files: { file: string; format: string }[];
}

/** `fetched` has the folded ids that the source was just asked for, if it was asked at all. */
export function warningsOf(
  { asOf, packages, unchecked, files, totals }: Facts,
  { allow, deny, failOn, maxAge }: CheckRules,
  fetched?: Set<string>,
): string[] {
  const warnings: string[] = [];
  const found = packages.filter((each) => each.found);
  if (allow.length + deny.length > 0 && !failOn.includes('license')) {
    warnings.push('--fail-on leaves out license, so --allow and --deny cannot fail this check.');
  }
  // The default and `any` name license without asking for it.
  const asksForLicense = failOn.includes('license') && DEFAULT_FAIL_ON.some((kind) => !failOn.includes(kind));
  if (allow.length + deny.length === 0 && asksForLicense) {
    warnings.push('--fail-on names license, but without --allow or --deny no license can fail this check.');
  }
  warnings.push(...unjudgedWarnings({ packages, unchecked }, failOn));
  const isInUse = (ref: string): boolean =>
    found.some(({ license }) => license?.expression?.toLowerCase().includes(ref.toLowerCase()));
  for (const ref of deny.filter((entry) => entry.startsWith('LicenseRef-') && !isKnownRef(entry) && !isInUse(entry))) {
    warnings.push(`${ref} is denied, but it names no well-known terms and no package here has it. Check its spelling.`);
  }
  const unjudged = allow.length === 0 && deny.length > 0 ? found.filter(({ license }) => !license?.expression) : [];
  if (unjudged.length > 0) {
    const licenses = counted(unjudged.length, 'license is', 'licenses are');
    warnings.push(`${licenses} not identified, and --deny lets that pass. Only --allow proves anything about them.`);
  }
  const old = fetched ? found.filter(({ id }) => !fetched.has(foldId(id))) : [];
  if (old.length > 0) {
    warnings.push(
      `--fetch answered from rows that were already here for ${counted(old.length, 'package')}. --refresh asks the source again.`,
    );
  }
  if (maxAge === undefined && found.length > 0 && (asOf === null || Date.now() - asOf.getTime() > USUAL_MAX_AGE_MS)) {
    const age = asOf
      ? `The copy is over a day old (${asOf.toISOString()})`
      : "The copy's age is unknown, as no sync has left nothing due";
    warnings.push(`${age}, so advisories may be missing. Run \`sync\`, or give --refresh.`);
  }
  // A copy with no page at all has no age, which is said above.
  const partial = totals.pages.total > 0 && partialCopyWarning(totals);
  if (partial && packages.some((each) => !each.private && !fetched?.has(foldId(each.id)))) warnings.push(partial);
  return [...warnings, ...unknownDependencies({ packages, files })];
}

/** What a `failOn` of the user's own lets pass, although it may hide a finding that would fail. */
function unjudgedWarnings(
  { packages, unchecked }: Pick<Facts, 'packages' | 'unchecked'>,
  failOn: CheckRules['failOn'],
): string[] {
  if (failOn.length === 0) return [];
  const having = (kind: FindingKind): number =>
    packages.filter(({ findings }) => findings.some((each) => each.kind === kind && !each.excepted)).length;
  const gaps: [FindingKind, count: number, one: string, several: string, state: string][] = [
    ['missing', having('missing'), 'package is', 'packages are', 'not in the database, and so not judged'],
    ['unchecked', unchecked.length, 'entry is', 'entries are', 'unchecked, and so not judged'],
    ['stale', having('stale'), 'package is', 'packages are', 'stale, and so judged on old data'],
  ];
  return gaps
    .filter(([kind, count]) => count > 0 && !failOn.includes(kind))
    .map(
      ([kind, count, one, several, state]) =>
        `${counted(count, one, several)} ${state}. Add ${kind} to --fail-on or failOn to fail on that.`,
    );
}

/** A lock file lists what a private package brings in, but resolving a project ends at it. */
function unknownDependencies({ packages, files }: Pick<Facts, 'packages' | 'files'>): string[] {
  const resolved = new Set(files.filter(({ format }) => format === 'project').map(({ file }) => file));
  const ends = packages.filter((each) => each.private && each.files.some((file) => resolved.has(file)));
  if (ends.length === 0) return [];
  const ids = [...new Set(ends.map(({ id }) => id))].join(', ');
  return [
    `What these private packages depend on is not known, so it was not checked: ${ids}. ` +
      'Set RestorePackagesWithLockFile and commit the lock file, or check obj/project.assets.json.',
  ];
}
