import { resolve } from 'node:path';
import { groupBy, mustGet } from '../../support/collections.js';
import type { Inputs } from '../check/inputs.js';
import type { NamedFile } from '../check/wanted.js';
import { shownPath } from '../msbuild/disk.js';
import { Documents } from '../msbuild/documents.js';
import type { ProjectsRead } from '../msbuild/read-projects.js';
import type { Project } from '../resolve/project.js';
import { projectAroundList } from './lone-list.js';

/** What a check has read. */
export interface FilesRead {
  files: NamedFile[];
  /** Absent when no project was named or found. */
  read?: Pick<ProjectsRead, 'projects' | 'reread'>;
}

/** The projects that fixes are for, and proved in. */
export interface Workspace extends Pick<ProjectsRead, 'projects' | 'reread'> {
  /** By a project's absolute file, what lists its packages in the report: the project itself, or its lock file. */
  listings: ReadonlyMap<string, NamedFile>;
}

export function workspaceOf({ files, read }: FilesRead, inputs: Inputs, isOurs: Project['isOurs']): Workspace {
  const projects = new Map(read?.projects);
  const byProject = groupBy(files, ({ project }) => project);
  const listings = new Map([...projects.keys()].map((file) => [file, mustGet(byProject, shownPath(file))[0]]));
  // Standard input, and the body of a request, cannot be read again.
  const onDisk = new Set(
    [...inputs.files.filter((file) => file !== '-'), ...inputs.found].map((file) => resolve(file)),
  );
  const owned = new Set([...listings.values()].map(({ file }) => resolve(file)));
  for (const listing of files.filter(({ format }) => format === 'packages.config')) {
    const file = resolve(listing.file);
    if (!onDisk.has(file) || owned.has(file)) continue;
    projects.set(file, { ...projectAroundList(file, new Documents()), isOurs });
    listings.set(file, listing);
  }
  const reread: Workspace['reread'] = (file, disk) =>
    read?.projects.has(file) ? read.reread(file, disk) : projectAroundList(file, disk);
  return { projects, listings, reread };
}
