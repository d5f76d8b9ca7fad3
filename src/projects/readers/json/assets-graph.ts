import { win32 } from 'node:path';
import { shortFrameworkName } from '../../../nuget/framework.js';
import { foldId } from '../../../nuget/id.js';
import { isObject } from '../../../nuget/json-fields.js';
import { type Entry, type Graph, type GraphNode } from '../entry.js';
import { linkById, nodesNamed, projectNode, topNodes, type Dependent } from '../graph.js';
import { checkLinkCount } from '../limits.js';
import { keysOf } from './document.js';

/** What a project says of one framework. */
interface References {
  ids: string[];
  /** Folded. */
  privateIds: Set<string>;
  /** The names of project files, without their folders. */
  privateProjects: Set<string>;
}

interface Member extends Dependent {
  isPrivate: boolean;
}

interface Target {
  members: Member[];
  /** The ids that the project references. A .deps.json has the application among its members in their place. */
  references: string[] | 'of the application';
}

/**
 * A graph for each target of a project.assets.json or a .deps.json. `libraries` has the entries by folded ID/VERSION.
 * The graph only describes them, so a part of another shape stops nothing.
 */
export function readAssetsGraphs(file: unknown, libraries: Map<string, Entry>): () => Graph[] {
  // A closure made here would keep the whole document.
  return graphsOf.bind(null, readTargets(file, libraries));
}

function readTargets(file: unknown, libraries: Map<string, Entry>): Target[] {
  const referencesOf = referencesIn(file);
  let links = 0;
  return membersOf(at(file, 'targets')).map(([name, target]) => {
    const references = referencesOf(name.replace(/\/.*/s, ''));
    const { ids = [], privateIds, privateProjects } = references ?? {};
    checkLinkCount((links += ids.length));
    const members = keysOf(target).flatMap((key) => {
      const entry = libraries.get(foldId(key));
      if (!entry) return [];
      const id = key.replace(/\/.*/s, '');
      const isPrivate = privateIds?.has(foldId(id)) || privateProjects?.has(projectName(at(file, 'libraries', key)));
      return { id, entry, dependencies: keysOf(at(target, key, 'dependencies')), isPrivate: isPrivate ?? false };
    });
    return { members, references: !references && at(file, 'runtimeTarget') ? 'of the application' : ids };
  });
}

function graphsOf(targets: Target[]): Graph[] {
  return targets.map(({ members, references }) => {
    const byId = linkById(members);
    const nodes = [...byId.values()];
    if (references === 'of the application') {
      return { root: topNodes(nodes).find(({ id }) => id === null) ?? projectNode(), nodes };
    }
    const hidden = new Set(members.flatMap(({ id, isPrivate }) => (isPrivate ? foldId(id) : [])));
    const those = (arePrivate: boolean): GraphNode[] =>
      nodesNamed(
        byId,
        references.filter((id) => hidden.has(foldId(id)) === arePrivate),
      );
    return { root: projectNode(those(false), those(true)), nodes };
  });
}

function referencesIn(file: unknown): (framework: string) => References | undefined {
  const groups = byFramework(at(file, 'projectFileDependencyGroups'));
  const declared = byFramework(at(file, 'project', 'frameworks'));
  const restored = byFramework(at(file, 'project', 'restore', 'frameworks'));
  const known = new Map<string, References>();
  for (const framework of new Set([...groups.keys(), ...declared.keys()])) {
    const [group, packages] = [groups.get(framework), at(declared.get(framework), 'dependencies')];
    const projects = at(restored.get(framework), 'projectReferences');
    known.set(framework, {
      // Written as "NLog >= 4.5.10". Only these name the referenced projects too.
      ids: Array.isArray(group) ? group.map((line) => textAt(line).replace(/\s.*/s, '')) : keysOf(packages),
      privateIds: new Set(keysWithAll(packages, 'suppressParent').map(foldId)),
      privateProjects: new Set(keysWithAll(projects, 'privateAssets').map((path) => win32.basename(path))),
    });
  }
  return (framework) => known.get(shortFrameworkName(framework));
}

/** One file spells a framework both as `net48` and as `.NETFramework,Version=v4.8`. */
function byFramework(value: unknown): Map<string, unknown> {
  return new Map(membersOf(value).map(([name, member]) => [shortFrameworkName(name), member]));
}

function keysWithAll(value: unknown, field: string): string[] {
  return keysOf(value).filter((key) => textAt(value, key, field).toLowerCase() === 'all');
}

function projectName(library: unknown): string {
  return win32.basename(textAt(library, 'msbuildProject'));
}

function membersOf(value: unknown): [string, unknown][] {
  return isObject(value) ? Object.entries(value) : [];
}

function textAt(value: unknown, ...keys: string[]): string {
  const found = at(value, ...keys);
  return typeof found === 'string' ? found : '';
}

function at(value: unknown, ...keys: string[]): unknown {
  return keys.reduce(
    (parent, key) => (isObject(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined),
    value,
  );
}
