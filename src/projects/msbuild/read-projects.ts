import { mustGet } from '../../support/collections.js';
import { remember } from '../../support/remember.js';
import type { Project } from '../resolve/project.js';
import { Documents } from './documents.js';
import { findInFolder, isSolutionFile } from './find-files.js';
import { escape } from './language/syntax.js';
import { checkLimit } from './limits.js';
import { readProject } from './read-project.js';
import { responseFileProperties } from './response-file.js';
import { mayRestore, readSolution, type Entry } from './solution.js';
import { Refusal } from './unknown.js';

interface ReadOptions {
  /** Global properties, as `-p:` gives them to MSBuild. */
  properties: Record<string, string>;
  /** The service index that is copied here. */
  source: string;
}

export interface ProjectsRead {
  roots: Project[];
  /** By file. It also has those that are only referenced. */
  projects: Map<string, Project>;
  /** Evaluates one of them again with the same properties, from files that may differ. */
  reread: (file: string, disk: Documents) => Project;
}

/** Reads projects, solutions and folders. */
export async function readProjects(paths: string[], { properties, source }: ReadOptions): Promise<ProjectsRead> {
  const disk = new Documents();
  // By real path, since links can give one project any number of others.
  const entries = new Map<string, Entry>();
  const enlist = (entry: Entry): string => remember(entries, disk.realPath(entry.file), () => entry).file;
  for (const path of paths) {
    for (const entry of await entriesAt(path, disk)) enlist({ ...entry, file: disk.locate(entry.file) ?? entry.file });
  }
  const roots = [...entries.values()];

  const read = (entry: Entry, from: Documents): Project => {
    const globals = new Map(Object.entries(entry.properties).map(([name, value]) => [name, escape(value)]));
    for (const [name, value] of Object.entries(properties)) globals.set(name.toLowerCase(), value);
    const workspace = { disk: from, source, enlist: (file: string) => enlist({ ...entry, file }) };
    return readProject(entry.file, globals, workspace);
  };
  const projects = new Map<string, Project>();
  // The loop also meets the projects that are enlisted on the way.
  for (const entry of entries.values()) {
    checkLimit('projects', entries.size);
    projects.set(entry.file, read(entry, disk));
  }
  return {
    roots: roots.map(({ file }) => mustGet(projects, file)),
    projects,
    reread: (file, from) => read(mustGet(entries, disk.realPath(file)), from),
  };
}

async function entriesAt(path: string, disk: Documents): Promise<Entry[]> {
  const found = disk.locateGiven(path);
  if (found === null) throw new Refusal(path, 'no such file or folder. Check the path.');
  if (disk.kindOf(found) === 'folder') return entriesInFolder(found, disk);
  if (mayRestore(found)) return [withResponseFile({ file: found, properties: {} }, found, disk)];
  if (!isSolutionFile(found)) throw new Refusal(path, 'this is not a project, a solution or a folder.');
  const entries = readSolution(found, disk);
  if (entries.length === 0) throw new Refusal(path, 'the solution lists no project.');
  return entries.map((entry) => withResponseFile(entry, found, disk));
}

function withResponseFile({ file, properties }: Entry, restored: string, disk: Documents): Entry {
  return { file, properties: { ...properties, ...responseFileProperties(restored, disk) } };
}

/** Every project that is there or that a solution there lists, each with the properties of the first solution that lists it. */
async function entriesInFolder(folder: string, disk: Documents): Promise<Entry[]> {
  const { projects, solutions } = await findInFolder(folder);
  if (projects.length === 0) throw new Refusal(folder, 'the folder holds no .csproj, .fsproj or .vbproj file.');
  const listed = solutions.flatMap((solution) => listedIn(solution, disk)).reverse();
  const properties = new Map(listed.map((entry) => [entry.file.toLowerCase(), entry.properties]));
  const files = new Set([...projects, ...listed.flatMap(({ file }) => disk.locate(file) ?? [])]);
  return [...files].map((file) =>
    withResponseFile({ file, properties: properties.get(file.toLowerCase()) ?? {} }, file, disk),
  );
}

function listedIn(solution: string, disk: Documents): Entry[] {
  try {
    return readSolution(solution, disk);
  } catch (error) {
    // Nothing restores through a broken solution, and its projects are found without it.
    if (error instanceof Refusal) return [];
    throw error;
  }
}
