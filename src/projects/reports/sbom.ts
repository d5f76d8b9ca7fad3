import { basename, dirname, resolve, sep } from 'node:path';
import { purlOf } from '../../nuget/purl.js';
import { counted } from '../../support/numbers.js';
import { keyOf } from '../check/paths.js';
import type { CheckedPackage, CheckReport } from '../check/report.js';
import { firstPackages } from '../check/usage.js';
import type { NamedFile } from '../check/wanted.js';
import { isPackage, type GraphNode } from '../readers/entry.js';
import { fileUri } from './file-uri.js';
import type { Checked } from './format.js';
import { tooLarge } from './inventory.js';
import { keyOfListed } from './origins.js';
import { failureOf, gapsOf } from './verdict.js';

/** SPDX has a relationship for each, and `check` reads 500,000 entries. */
const MAX_LINKS = 400_000;

/** A project or another file that was checked. */
export interface Part {
  name: string;
  /** Undefined when the file does not say what is direct. */
  references: Set<CheckedPackage> | undefined;
  /** Its packages that no graph leads to. */
  loose: CheckedPackage[];
}

/** What both kinds of SBOM describe. */
export interface Structure {
  name: string;
  parts: Part[];
  /** Over all projects and frameworks. A package that is in no graph has no entry, as its dependencies are unknown. */
  dependencies: Map<CheckedPackage, Set<CheckedPackage>>;
}

export function structureOf({ report, files, onDisk }: Checked): Structure {
  const byKey = new Map(report.packages.map((checked) => [keyOfListed(checked), checked]));
  const dependencies: Structure['dependencies'] = new Map();
  const parts = files.map((file): Part => {
    const path = file.project ?? file.file;
    const name = onDisk ? decodeURIComponent(fileUri(path).replace(/^file:.*\//, '')) : path;
    return { name, ...linksIn(file, byKey, dependencies) };
  });
  const lists = [...dependencies.values(), ...parts.flatMap(({ references = [], loose }) => [references, loose])];
  const links = lists.reduce((sum, list) => sum + [...list].length, 0);
  if (links > MAX_LINKS) throw tooLarge(MAX_LINKS, 'links between packages');
  return { name: parts.length === 1 ? parts[0]!.name : commonFolder(files), parts, dependencies };
}

export function purlOfChecked({ id, version }: CheckedPackage): string {
  return purlOf(id, version);
}

export function sbomRemarks(report: CheckReport, { dependencies }: Structure): string[] {
  const gaps = gapsOf(report).length;
  const unknown = report.packages.filter((checked) => !dependencies.has(checked)).length;
  return [
    ...(gaps > 0
      ? [`The SBOM is incomplete: it names ${counted(gaps, 'entry', 'entries')} that could not be checked.`]
      : []),
    ...(unknown > 0
      ? [`The input gives no dependencies for ${counted(unknown, 'package')}, so neither does the SBOM.`]
      : []),
    ...failureOf(report),
  ];
}

/** Adds the file's edges to `dependencies`. */
function linksIn(
  { file, entries, graphs = [] }: NamedFile,
  byKey: Map<string, CheckedPackage>,
  dependencies: Structure['dependencies'],
): Omit<Part, 'name'> {
  const own = new Map<string, CheckedPackage>();
  for (const key of entries.filter(isPackage).map(keyOf)) {
    const checked = byKey.get(key);
    if (checked?.files.includes(file)) own.set(key, checked);
  }
  const packagesAt = (nodes: GraphNode[]): CheckedPackage[] =>
    nodes.flatMap(({ entry }) => (entry && own.get(keyOf(entry))) ?? []);

  const marked = entries.filter(isPackage).flatMap((entry) => (entry.direct ? (own.get(keyOf(entry)) ?? []) : []));
  const references = new Set([...marked, ...graphs.flatMap((graph) => packagesAt(firstPackages(graph)))]);
  const edges: Structure['dependencies'] = new Map();
  for (const node of graphs.flatMap(({ nodes }) => nodes)) {
    const [checked] = packagesAt([node]);
    if (!checked) continue;
    const below = packagesAt(nextPackages(node)).filter((other) => other !== checked);
    for (const map of [edges, dependencies]) {
      const known = map.get(checked) ?? new Set();
      for (const other of below) known.add(other);
      map.set(checked, known);
    }
  }
  const reached = new Set(references);
  for (const checked of reached) for (const other of edges.get(checked) ?? []) reached.add(other);
  const loose = [...own.values()].filter((checked) => !reached.has(checked));
  return { references: references.size > 0 || loose.length === 0 ? references : undefined, loose };
}

/** Passes through the projects that a package depends on. */
function nextPackages({ dependencies, developmentDependencies }: GraphNode): GraphNode[] {
  return firstPackages({ root: { id: null, entry: null, dependencies, developmentDependencies }, nodes: [] });
}

function commonFolder(files: NamedFile[]): string {
  const folders = files.map(({ file }) => dirname(resolve(file)) + sep);
  let common = folders[0] ?? resolve();
  const holdsAll = (): boolean =>
    folders.every((folder) => folder.startsWith(common.endsWith(sep) ? common : common + sep));
  while (!holdsAll() && dirname(common) !== common) common = dirname(common);
  return basename(common) || 'packages';
}
