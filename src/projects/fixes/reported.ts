import { foldId } from '../../nuget/id.js';
import { packageKey } from '../../nuget/package-ref.js';
import { groupBy, mustGet } from '../../support/collections.js';
import type { CheckedPackage } from '../check/report.js';
import { shownPath } from '../msbuild/disk.js';
import { isPackage } from '../readers/entry.js';
import type { Project } from '../resolve/project.js';
import type { Unfixed } from './fix.js';
import type { Named } from './releases.js';
import type { Exposure, Row } from './rows.js';
import type { Trial } from './trials.js';
import type { Workspace } from './workspace.js';

export const NOT_RESOLVED = 'No fix can be proved, since the project does not resolve';

/** A finding, in one project. */
export interface Reported extends Named {
  advisory: string | null;
  project: Project;
}

export function reportedIn({ projects, listings }: Workspace, packages: CheckedPackage[]): Reported[] {
  const owners = groupBy(listings.keys(), (file) => listings.get(file)?.file);
  return packages.flatMap(({ id, version, findings, files }) =>
    findings.flatMap((finding) => {
      if (finding.kind !== 'vulnerable' || version === null) return [];
      const own = files.flatMap((name) => owners.get(name) ?? []);
      return own.map((file) => ({ id, version, advisory: finding.advisory, project: mustGet(projects, file) }));
    }),
  );
}

/** Any change has a lock file written anew, which can bring advisories that it has kept out so far. */
export function behindLocks({ listings }: Workspace, reported: Reported[], { rows }: Trial): Reported[] {
  const known = new Set(reported.map(({ project, ...finding }) => findingKey(project, finding)));
  const changing = new Set(reported.map(({ project }) => project.file));
  return [...rows.values()].flatMap(({ project, exposures }) => {
    const { format, entries } = mustGet(listings, project.file);
    if (format !== 'packages.lock.json' || !changing.has(project.file)) return [];
    const locked = new Set(entries.filter(isPackage).map(packageKey));
    return [...exposures.values()]
      .filter((each) => !locked.has(packageKey(each)) && !known.has(findingKey(project, each)))
      .map(({ id, version, advisory }) => ({ id, version, advisory, project }));
  });
}

export function findingKey({ file }: Project, { id, advisory }: Pick<Exposure, 'id' | 'advisory'>): string {
  return `${file} ${foldId(id)} ${advisory}`;
}

/** `reasons` are by the key of each exposure that was searched for in vain. */
export function unfixedOf(
  reported: Reported[],
  base: Trial,
  all: Trial,
  reasons: ReadonlyMap<string, string>,
): Unfixed[] {
  const rowsOf = groupBy(base.rows.values(), ({ project }) => project.file);
  const left = reported.flatMap((finding) => {
    const reason = whyLeft(finding, rowsOf.get(finding.project.file) ?? [], all, reasons);
    return reason === undefined ? [] : { ...finding, reason };
  });
  const alike = groupBy(left, ({ id, version, advisory, reason }) => JSON.stringify([id, version, advisory, reason]));
  return [...alike.values()].map((group) => {
    const [{ id, version, advisory, reason }] = group;
    return {
      id,
      version,
      advisory,
      projects: [...new Set(group.map(({ project }) => shownPath(project.file)))],
      reason,
    };
  });
}

/** Undefined for a finding that the fixes clear. */
function whyLeft(finding: Reported, rows: Row[], all: Trial, reasons: ReadonlyMap<string, string>): string | undefined {
  const { project } = finding;
  const exposed = rows
    .flatMap(({ exposures }) => [...exposures.values()])
    .filter((each) => findingKey(project, each) === findingKey(project, finding));
  const exact = exposed.filter((each) => packageKey(each) === packageKey(finding));
  const left = (exact.length > 0 ? exact : exposed).find(({ row, key }) => all.rows.get(row)?.exposures.has(key));
  const searched = left && reasons.get(left.key);
  if (searched) return searched;
  if (exposed.length > 0 && !left) return undefined;
  const downloads = project.targets.flatMap((target) => target.downloads ?? []);
  if (!left && downloads.some(({ id }) => foldId(id) === foldId(finding.id)))
    return 'It is a PackageDownload, which has no graph to prove a fix in. Give it a safe version.';
  const error = project.problems[0]?.message ?? rows.flatMap(({ errors }) => errors)[0];
  if (error) return `${NOT_RESOLVED}: ${error}`;
  return 'Only the lock file has it, and the project would no longer get it. Run `dotnet restore --force-evaluate`.';
}
