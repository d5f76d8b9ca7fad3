import { resolve } from 'node:path';
import { InputError } from '../../support/errors.js';
import { printable } from '../../support/printable.js';
import { Disk, shownPath } from '../msbuild/disk.js';
import { findInFolder, isProjectFile, isSolutionFile } from '../msbuild/find-files.js';

/** Read where they lie in the named folder itself, also without a project beside them. */
const LOCK_FILES = ['packages.lock.json', 'paket.lock'];

export interface Inputs {
  /** Read as they are, by their content. */
  files: string[];
  /** Projects, solutions, and folders that have some. */
  projects: string[];
  /** Absolute. What folders hold besides, which is read unless a project has it already. */
  found: string[];
}

export async function sortInputs(paths: string[]): Promise<Inputs> {
  if (paths.length === 0) throw new InputError('Name at least one file to check.');
  const disk = new Disk();
  const inputs: Inputs = { files: [], projects: [], found: [] };
  for (const path of paths.map((given) => asOnDisk(given, disk))) {
    const kind = path === '-' ? null : disk.kindOf(path);
    if (kind === 'folder') await addFolder(inputs, path, disk);
    else if (kind === 'file' && (isProjectFile(path) || isSolutionFile(path))) inputs.projects.push(path);
    else inputs.files.push(path);
  }
  return inputs;
}

/** A script written on Windows may have backslashes, or another letter case. A path that exists stays as it was given. */
function asOnDisk(path: string, disk: Disk): string {
  if (path === '-' || path === '' || disk.kindOf(path) !== null) return path;
  const found = disk.locateGiven(path);
  return found === null ? path : shownPath(found) || '.';
}

async function addFolder(inputs: Inputs, folder: string, disk: Disk): Promise<void> {
  const { projects, solutions, packagesConfigs } = await findInFolder(folder);
  const found = [...packagesConfigs, ...LOCK_FILES.flatMap((name) => disk.locate(resolve(folder, name)) ?? [])];
  inputs.found.push(...found);
  inputs.projects.push(...(projects.length > 0 ? [folder] : solutions));
  if (projects.length + solutions.length + found.length === 0) {
    throw new InputError(`${printable(folder)}: this folder has no project, solution, packages.config or lock file.`);
  }
}
