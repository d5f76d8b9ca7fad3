import { z } from 'zod';
import { foldId } from '../../../nuget/id.js';
import { isObject } from '../../../nuget/json-fields.js';
import { groupBy } from '../../../support/collections.js';
import { shorten } from '../../../support/printable.js';
import {
  isPackage,
  PROJECT_REFERENCE,
  resolvedPackage,
  skip,
  unchecked,
  type Contents,
  type Entry,
  type Graph,
} from '../entry.js';
import { linkById, nodesNamed, projectNode, type Dependent } from '../graph.js';
import { checkEntryCount, checkLinkCount } from '../limits.js';
import { withLine } from '../lines.js';
import {
  checked,
  child,
  keysOf,
  optionalText,
  properties,
  requiredText,
  startLine,
  type JsonNode,
} from './document.js';

const dependencySchema = z.object({ type: optionalText, resolved: optionalText, requested: optionalText.catch(null) });
const targetSchema = z.object({ framework: requiredText });

const IS_DIRECT = new Map([
  ['direct', true],
  ['transitive', false],
  ['centraltransitive', false],
]);

interface Locked extends Dependent {
  /** A framework, or FRAMEWORK/RUNTIME. */
  target: string;
  /** A direct reference or a project. The file does not say which projects are referenced directly. */
  isAtTop: boolean;
}

/** packages.lock.json of version 1 or 2: the packages of every framework and runtime. */
export function readLockFile(root: JsonNode): Contents {
  return contentsOf(
    plainMembers(root).map(([id, node]) => readLocked(id, node, -2)),
    keysOf(child(root, 'dependencies').value),
  );
}

/** Version 3 has its targets at the top, each under whatever alias the project gave its framework. */
export function isAliasedLockFile({ version, ...targets }: Record<string, unknown>): boolean {
  const hasTarget = Object.values(targets).some((target) => isObject(target) && typeof target.framework === 'string');
  return typeof version !== 'object' && Number(version) >= 3 && hasTarget;
}

export function readAliasedLockFile(root: JsonNode): Contents {
  for (const [alias, target] of properties(root)) if (alias !== 'version') checked(target, targetSchema);
  return contentsOf(
    aliasedMembers(root).map(([id, node]) => readLocked(id, node, -3)),
    keysOf(root.value).filter((key) => key !== 'version'),
  );
}

/** What one package asks for in one target. */
export interface LockedNeeds {
  target: string;
  id: string;
  needs: { id: string; range: string }[];
}

/** The ranges that some of the packages ask for. The graphs leave ranges out, to stay small. */
export function readLockedNeeds(root: JsonNode, isWanted: (id: string) => boolean): LockedNeeds[] {
  const isAliased = isObject(root.value) && isAliasedLockFile(root.value);
  return (isAliased ? aliasedMembers(root) : plainMembers(root))
    .filter(([id]) => isWanted(id))
    .map(([id, node]) => {
      const ranges = child(node, 'dependencies');
      const needs = keysOf(ranges.value).map((key) => ({ id: key, range: String(child(ranges, key).value) }));
      return { target: String(node.path.at(isAliased ? -3 : -2)), id, needs };
    });
}

function plainMembers(root: JsonNode): [string, JsonNode][] {
  return properties(child(root, 'dependencies'), 2);
}

function aliasedMembers(root: JsonNode): [string, JsonNode][] {
  return properties(root, 3, ([alias, key = 'dependencies']) => alias !== 'version' && key === 'dependencies');
}

function readLocked(id: string, node: JsonNode, placeOfTarget: number): Locked {
  const fields = checked(node, dependencySchema);
  const type = fields.type?.trim().toLowerCase() ?? '';
  const entry = type === 'project' ? skip(id, PROJECT_REFERENCE) : resolvedPackage(id, fields.resolved);
  if (isPackage(entry) && IS_DIRECT.has(type)) entry.direct = IS_DIRECT.get(type);
  if (isPackage(entry) && fields.requested) entry.requested = fields.requested;
  return {
    target: String(node.path.at(placeOfTarget)),
    id,
    entry: withLine(entry, startLine(node)),
    isAtTop: type === 'direct' || type === 'project',
    dependencies: keysOf(child(node, 'dependencies').value),
  };
}

function contentsOf(locked: Locked[], names: string[]): Contents {
  return {
    entries: [...locked.map(({ entry }) => entry), ...lostIn(locked)],
    buildGraphs: () => graphsOf(locked, names),
  };
}

/**
 * A restore has an entry for all that a direct reference leads to, and does not name what it prunes. A merge can lose
 * one. Below a referenced project an entry may rightly be absent, as `PrivateAssets="all"` there hides the package.
 */
function lostIn(locked: Locked[]): Entry[] {
  const byId = groupBy(locked, ({ id }) => foldId(id));
  const direct = locked.filter(({ entry }) => isPackage(entry) && entry.direct);
  const reached = new Set(direct.map(({ id }) => foldId(id)));
  const lost: Entry[] = [];
  for (const lowerId of reached) {
    for (const { id, entry, dependencies } of byId.get(lowerId) ?? []) {
      for (const needed of isPackage(entry) ? dependencies : []) {
        const isLost = !reached.has(foldId(needed)) && !byId.has(foldId(needed));
        reached.add(foldId(needed));
        if (!isLost) continue;
        const reason = `${shorten(id)} depends on it, and this lock file has no entry for it. Run \`dotnet restore --force-evaluate\``;
        checkEntryCount(locked.length + lost.push(withLine(unchecked(needed, reason), entry.line)));
      }
    }
  }
  return lost;
}

function graphsOf(locked: Locked[], names: string[]): Graph[] {
  const targets = new Map<string, Locked[]>(groupBy(locked, ({ target }) => target));
  // A framework with no packages is locked all the same.
  checkLinkCount(names.length);
  for (const name of names) if (!targets.has(name) && !name.includes('/')) targets.set(name, []);
  let links = 0;
  return [...targets].map(([target, own]) => {
    // A runtime's target lists only what differs from its framework's.
    const shared = target.includes('/') ? (targets.get(target.replace(/\/.*/s, '')) ?? []) : [];
    const members = [...shared, ...own];
    checkLinkCount((links += members.reduce((sum, { dependencies }) => sum + 1 + dependencies.length, 0)));
    return { target, ...graphOf(members) };
  });
}

function graphOf(members: Locked[]): Graph {
  const nodes = linkById(members);
  const atTop = members.filter(({ isAtTop }) => isAtTop).map(({ id }) => id);
  return { root: projectNode(nodesNamed(nodes, atTop)), nodes: [...nodes.values()] };
}
