import { z } from 'zod';
import type { Context, Tally } from '../../db/context.js';
import { isKnownFramework } from '../../nuget/nearest-framework.js';
import { packageKey } from '../../nuget/package-ref.js';
import { parseAdvisoryName } from '../../packages/advisories/advisory-name.js';
import { walkDependents, type Candidate } from '../../packages/advisories/reverse-walk.js';
import { readAffectedVersions } from '../../packages/advisories/version-advisories.js';
import { FLAG, LIMIT } from '../../packages/input.js';
import { chunks } from '../../support/collections.js';
import { validated } from '../../support/validated.js';
import type { Resolution } from '../resolve/resolve-all.js';
import type { ResolvedPackage } from '../resolve/resolve-target.js';
import { ADVISORY_INPUT } from './advisory.js';
import { readCopyDoubts } from './copy-doubts.js';
import { findAdvisory } from './find-advisory.js';
import { openVersionResolver, type LoneVersion } from './resolve-versions.js';

const PACKAGES_AT_ONCE = 100;
/** A package for .NET Standard is used from these, and its dependencies may then need more. */
const USUAL_FRAMEWORKS = ['net10.0', 'net48'];
const SAMPLE_TIME_MS = 10_000;

export const FRAMEWORK = z.string().trim().refine(isKnownFramework, 'must be one that NuGet knows, such as net8.0');
export const AFFECTED_INPUT = ADVISORY_INPUT.extend({ framework: FRAMEWORK.optional(), stable: FLAG });
export const AFFECTED_SAMPLE_INPUT = AFFECTED_INPUT.extend({ limit: LIMIT });

export interface AffectedInput {
  /** A GHSA id, a CVE or a URL. */
  id: string;
  /** By default, each that the package declares dependencies for, and then net10.0 and net48. */
  framework?: string;
  /** Takes each package's latest stable version, and not its latest. */
  stable?: boolean;
}

export interface AffectedPackage extends LoneVersion {
  /** A shortest chain of ids from this package to an affected one. */
  path: string[];
  /** The version that the last of them gets. */
  affectedVersion: string;
}

/** A package that would not restore, or whose graph the copy cannot tell. */
export interface UnresolvedPackage extends LoneVersion {
  reason: string;
}

export interface AffectedPart {
  items: AffectedPackage[];
  /** One is also among the `items` when as much of its graph as could be told has an affected version. */
  unresolved: UnresolvedPackage[];
  /** Why the whole answer may be incomplete. The same in every part. */
  warnings: string[];
  /** The versions looked at so far, of the most that there can be. */
  progress: Tally;
}

export interface AffectedSample extends Omit<AffectedPart, 'progress'> {
  /** Null when every package was looked at. */
  stoppedBy: 'limit' | 'time' | null;
}

type IsAffected = (version: { id: string; version: string }) => boolean;
type Resolve = (wanted: LoneVersion[]) => Promise<Resolution[]>;

/** The packages whose latest version restores a version with this advisory, in parts, of which any may be empty. */
export async function* affected({ db }: Pick<Context, 'db'>, input: AffectedInput): AsyncGenerator<AffectedPart> {
  const { id, framework, stable = false } = validated(AFFECTED_INPUT, input);
  const versions = await readAffectedVersions(db, await findAdvisory(db, parseAdvisoryName(id)));
  const keys = new Set(versions.map(packageKey));
  const warnings = await readCopyDoubts(db);
  const resolve = await openVersionResolver(db);
  for await (const { candidates, progress } of walkDependents(db, versions, stable)) {
    if (candidates.length === 0) yield { items: [], unresolved: [], warnings, progress };
    for (const some of chunks(candidates, PACKAGES_AT_ONCE)) {
      yield { ...(await judge(resolve, some, framework, (each) => keys.has(packageKey(each)))), warnings, progress };
    }
  }
}

/** The start of `affected`: what it finds in ten seconds, and at most `limit` of each list. */
export async function affectedSample(
  context: Pick<Context, 'db'>,
  input: AffectedInput & { limit?: number },
): Promise<AffectedSample> {
  const { limit, ...question } = validated(AFFECTED_SAMPLE_INPUT, input);
  const endAt = Date.now() + SAMPLE_TIME_MS;
  const sample: AffectedSample = { items: [], unresolved: [], warnings: [], stoppedBy: null };
  for await (const { items, unresolved, warnings } of affected(context, question)) {
    sample.items.push(...items);
    sample.unresolved.push(...unresolved.slice(0, limit - sample.unresolved.length));
    sample.warnings = warnings;
    if (sample.items.length > limit) return { ...sample, items: sample.items.slice(0, limit), stoppedBy: 'limit' };
    if (Date.now() > endAt) return { ...sample, stoppedBy: 'time' };
  }
  return sample;
}

/** Tries each package's frameworks in turn, until one restores an affected version. */
async function judge(
  resolve: Resolve,
  candidates: Candidate[],
  asked: string | undefined,
  isAffected: IsAffected,
): Promise<Pick<AffectedPart, 'items' | 'unresolved'>> {
  const hits = new Map<string, AffectedPackage>();
  const faults = new Map<string, UnresolvedPackage>();
  const certain = new Set<string>();
  const tries = candidates.map((each) => frameworksOf(each, asked).map((framework) => ({ ...each, framework })));
  for (let round = 0; ; round++) {
    const wanted = tries.flatMap((ofOne) => ofOne[round] ?? []).filter(({ id }) => !certain.has(id));
    if (wanted.length === 0) return { items: [...hits.values()], unresolved: [...faults.values()] };
    const rows = await resolve(wanted);
    for (const [n, { id, version, framework }] of wanted.entries()) {
      const { ok, packages, problems } = rows[n] as Resolution;
      const isItself = isAffected({ id, version });
      const hit = isItself ? { path: [id], affectedVersion: version } : findPath(packages, isAffected);
      if (hit && (ok || !hits.has(id))) hits.set(id, { id, version, framework, ...hit });
      if (hit && (ok || isItself)) {
        certain.add(id);
        faults.delete(id);
      } else if (!ok && !faults.has(id)) {
        const { code, message } = problems.find(({ severity }) => severity === 'error') ?? {};
        faults.set(id, { id, version, framework, reason: [code, message].filter(Boolean).join(': ') });
      }
    }
  }
}

function frameworksOf({ frameworks }: Candidate, asked: string | undefined): string[] {
  if (asked !== undefined) return [asked];
  const declared = (frameworks ?? []).filter((name): name is string => name !== null && isKnownFramework(name));
  return [...new Set([...declared, ...USUAL_FRAMEWORKS])];
}

function findPath(
  packages: ResolvedPackage[],
  isAffected: IsAffected,
): Pick<AffectedPackage, 'path' | 'affectedVersion'> | undefined {
  if (!packages.some(isAffected)) return undefined;
  const byId = new Map(packages.map((each) => [each.id, each]));
  const paths = new Map(packages.filter(({ direct }) => direct).map((each) => [each, [each.id]]));
  for (const [reached, path] of paths) {
    if (isAffected(reached)) return { path, affectedVersion: reached.version };
    for (const id of reached.dependencies) {
      const next = byId.get(id);
      if (next && !paths.has(next)) paths.set(next, [...path, id]);
    }
  }
  return undefined;
}
