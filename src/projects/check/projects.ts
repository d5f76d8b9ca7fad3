import { resolve } from 'node:path';
import { groupBy } from '../../support/collections.js';
import type { FilesRead } from '../fixes/workspace.js';
import { Disk, shownPath } from '../msbuild/disk.js';
import { readProjects } from '../msbuild/read-projects.js';
import type { DecodeOptions } from '../readers/decode.js';
import { parseFile } from '../readers/read.js';
import type { Resolver } from '../resolve/copy.js';
import { reachedFrom, type Project } from '../resolve/project.js';
import { resolveProjects } from '../resolve/resolve.js';
import { downloadsOf } from './downloads.js';
import type { Inputs } from './inputs.js';
import { addPrivateNeeds, addProjectFacts, lockFileOf } from './locked-project.js';
import { resolvedProject } from './resolved-project.js';
import { togetherWith, type NamedFile } from './wanted.js';

export interface ProjectOptions extends DecodeOptions {
  properties: Record<string, string>;
  fetch: boolean;
  isOurs: Project['isOurs'];
}

/** The files that were named, then one for each project, and then what else the folders hold. */
export async function addProjects(
  crawler: Resolver,
  named: NamedFile[],
  inputs: Inputs,
  { properties, fetch, isOurs, encoding, lines }: ProjectOptions,
): Promise<FilesRead> {
  const { files, add } = togetherWith(named);
  // As in a restore, the projects that they reference count too.
  const read = await readProjects(inputs.projects, { properties, source: crawler.source });
  const { projects } = read;
  const disk = new Disk();
  const unlocked: Project[] = [];
  for (const project of projects.values()) {
    project.isOurs = isOurs;
    const lockFile = lockFileOf(project, disk);
    if (lockFile === undefined) unlocked.push(project);
    else {
      const lock = await parseFile(shownPath(lockFile), { encoding, lines });
      addProjectFacts(lock, project);
      await addPrivateNeeds(lock, shownPath(lockFile), project, { encoding });
      lock.entries.push(...downloadsOf(project));
      add({ file: shownPath(lockFile), project: shownPath(project.file), targets: project.targets, ...lock });
    }
  }

  // Nothing is resolved or fetched for the locked projects that no other needs.
  const needed = new Map(reachedFrom(unlocked, projects).map((project) => [project.file, project]));
  const rows = await resolveProjects(crawler, { roots: unlocked, projects: needed }, { fetch });
  const rowsOf = groupBy(rows, ({ file }) => file);
  for (const project of unlocked) {
    const { file, targets } = project;
    add({
      file: shownPath(file),
      project: shownPath(file),
      targets,
      ...resolvedProject(project, rowsOf.get(file) ?? []),
    });
  }

  const added = new Set(files.map(({ file }) => resolve(file)));
  for (const file of new Set(inputs.found)) {
    if (!added.has(file)) add({ file: shownPath(file), ...(await parseFile(shownPath(file), { encoding, lines })) });
  }
  return { files, read };
}
