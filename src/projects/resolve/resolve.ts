import { z } from 'zod';
import { isKnownFramework } from '../../nuget/nearest-framework.js';
import { FLAG } from '../../packages/input.js';
import { validated } from '../../support/validated.js';
import { InputError } from '../../support/errors.js';
import { quote } from '../../support/printable.js';
import { shownPath } from '../msbuild/disk.js';
import { readProjects } from '../msbuild/read-projects.js';
import { withCopy, type Resolver } from './copy.js';
import { parseLonePackage, projectAround, upToLatest, type LonePackage } from './lone-package.js';
import { resolveAll, type ProjectSet, type Resolution } from './resolve-all.js';
import type { Outcome } from './resolve-target.js';

const RESOLVE_INPUT = z.strictObject({
  paths: z.array(z.string().min(1, 'must not be empty')).default([]),
  package: z.string().optional(),
  properties: z.record(z.string(), z.string()).default({}),
  framework: z.string().trim().min(1, 'must not be empty').optional(),
  fetch: FLAG,
});

export interface ResolveOptions {
  /** Only this target framework. */
  framework?: string;
  /** First fetches each package that the copy lacks, or whose list of versions decides the choice. */
  fetch?: boolean;
}

export interface ResolveInput extends ResolveOptions {
  /** Projects, solutions or folders. */
  paths?: string[];
  /** MSBuild's global properties. */
  properties?: Record<string, string>;
  /** In place of `paths`: `ID`, `ID@RANGE` or a purl. It needs a `framework`. */
  package?: string;
}

export interface ResolvedProject extends Outcome {
  /** From the working folder. Null for a `package`. */
  file: string | null;
  /** As the project spells it. Null when not even its frameworks could be told. */
  framework: string | null;
}

export interface ResolveReport {
  projects: ResolvedProject[];
}

type Question =
  | { lone: LonePackage; framework: string; fetch?: boolean }
  | ({ paths: string[]; properties: Record<string, string> } & ResolveOptions);

/** Says which packages `dotnet restore` would pick. */
export async function resolve(crawler: Resolver, input: ResolveInput): Promise<ResolveReport> {
  const question = questionOf(input);
  if ('lone' in question) {
    const { lone, framework, fetch = false } = question;
    const set = { roots: [projectAround(lone, framework)], projects: new Map() };
    const rows = await withCopy(crawler, fetch, (copy) =>
      resolveAll(lone.range === null ? upToLatest(crawler.db, copy, lone.id) : copy, set),
    );
    return { projects: rows.map((row) => ({ ...row, file: null })) };
  }
  const { paths, properties, framework } = question;
  const set = await readProjects(paths, { properties, source: crawler.source });
  const rows = await resolveProjects(crawler, set, question);
  if (rows.length === 0) throw nothingToResolve(set, framework);
  return { projects: rows.map((row) => ({ ...row, file: shownPath(row.file) })) };
}

/** A row for each framework of the roots, and then of the projects that they reference, as a restore covers those too. */
export function resolveProjects(
  crawler: Resolver,
  projects: ProjectSet,
  { framework, fetch = false }: ResolveOptions = {},
): Promise<Resolution[]> {
  return withCopy(crawler, fetch, (copy) => resolveAll(copy, projects, framework));
}

/** Needs no database, for a caller that would refuse bad input before it starts one. */
export function questionOf(input: ResolveInput): Question {
  const { package: written, paths, properties, framework, fetch } = validated(RESOLVE_INPUT, input);
  if (written === undefined) {
    if (paths.length === 0) throw new InputError('Give a project, a solution or a folder, or --package.');
    return { paths, properties, framework, fetch };
  }
  if (paths.length > 0) throw new InputError('Give either paths or --package.');
  if (Object.keys(properties).length > 0) throw new InputError('--property is for projects, and not for --package.');
  if (framework === undefined) throw new InputError('--package needs --framework, such as net8.0.');
  if (!isKnownFramework(framework)) throw new InputError(`${quote(framework)} is not a framework, such as net8.0.`);
  return { lone: parseLonePackage(written), framework, fetch };
}

function nothingToResolve({ roots }: ProjectSet, framework: string | undefined): InputError {
  const aliases = new Set(roots.flatMap(({ targets }) => targets.map(({ alias }) => alias)));
  if (framework === undefined || aliases.size === 0) return new InputError('There is no project to resolve.');
  return new InputError(`No project targets ${quote(framework)}. They target ${[...aliases].join(', ')}.`);
}
