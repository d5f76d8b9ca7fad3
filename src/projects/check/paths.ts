import { foldId } from '../../nuget/id.js';
import { packageKey, type PackageRef } from '../../nuget/package-ref.js';
import { groupBy } from '../../support/collections.js';
import { withoutRuntimePackPrefix, type Graph, type GraphNode } from '../readers/entry.js';
import { allDependencies } from '../readers/graph.js';
import { firstPackages } from './usage.js';

/** Paths can grow with the cube of a graph's size. A project of 60 references and 300 packages has some 10,000 ids. */
const MAX_IDS = 1_000_000;
const MAX_LINKS_FOLLOWED = 30_000_000;

export interface Paths {
  /** Shortest first. Undefined for a package that no graph leads to. */
  of: (ref: PackageRef) => string[][] | undefined;
  /** False when the graphs are over the limits, so that a package has its shortest path at most. */
  areWhole: boolean;
}

interface Step {
  node: GraphNode;
  before: Step | null;
}

/** For each package, a shortest chain of ids from each direct reference that brings it in, in any of the graphs. */
export function findPaths(graphs: Graph[], noDev = false): Paths {
  const starts = graphs.flatMap(firstPackages).filter(({ entry }) => !(noDev && entry?.development));
  const byKey = new Map<string, string[][]>();
  const areWhole = collect(groupBy(starts, ({ id }) => foldId(id ?? '')).values(), byKey);
  if (!areWhole) {
    byKey.clear();
    collect([starts], byKey);
  }
  for (const paths of byKey.values()) paths.sort((a, b) => a.length - b.length);
  return { of: (ref) => (byKey.size === 0 ? undefined : byKey.get(keyOf(ref))), areWhole };
}

/** Adds one path from each group to each package. False if it stopped at a limit. */
function collect(groups: Iterable<GraphNode[]>, byKey: Map<string, string[][]>): boolean {
  let [ids, links] = [0, 0];
  for (const starts of groups) {
    const done = new Set<string>();
    for (const step of walk(starts)) {
      const { entry, dependencies, developmentDependencies } = step.node;
      links += 1 + dependencies.length + (developmentDependencies?.length ?? 0);
      if (links > MAX_LINKS_FOLLOWED) return false;
      const key = entry && keyOf(entry);
      if (key === null || done.has(key)) continue;
      done.add(key);
      const path = pathTo(step);
      if ((ids += path.length) > MAX_IDS) return false;
      const paths = byKey.get(key);
      if (paths) paths.push(path);
      else byKey.set(key, [path]);
    }
  }
  return true;
}

/** Each node once, those with the fewest packages before them first. A project adds nothing to a path's length. */
function* walk(starts: GraphNode[]): Generator<Step> {
  const seen = new Set(starts);
  const queue = [...seen].map((node): Step => ({ node, before: null }));
  for (const before of queue) {
    const passed = [before];
    for (const step of passed) {
      yield step;
      for (const node of allDependencies(step.node)) {
        if (seen.has(node)) continue;
        seen.add(node);
        (node.id === null ? passed : queue).push({ node, before });
      }
    }
  }
}

function pathTo(last: Step): string[] {
  const ids: string[] = [];
  for (let step: Step | null = last; step; step = step.before) ids.push(step.node.id ?? '');
  // A copy has none of the spare room that `push` leaves.
  return ids.toReversed();
}

/** The same for a file's entry and for the package that it became. */
export function keyOf({ id, version }: PackageRef): string {
  return packageKey({ id: withoutRuntimePackPrefix(id), version });
}
