import { foldId } from '../../nuget/id.js';
import { groupBy, mustGet } from '../../support/collections.js';
import type { CheckedPackage } from '../check/report.js';
import type { CheckRules } from '../check/rules.js';
import { withCopy, type Resolver } from '../resolve/copy.js';
import { reachedFrom } from '../resolve/project.js';
import { accountFor, withoutNeedless } from './account.js';
import { NO_CHANGES } from './changes.js';
import { toFix } from './describe-fix.js';
import type { Fix, FixPlan } from './fix.js';
import { Releases } from './releases.js';
import { behindLocks, findingKey, reportedIn, unfixedOf, type Reported } from './reported.js';
import type { Exposure, Row } from './rows.js';
import { searchFix, type Goal } from './search.js';
import { Trials, type Trial } from './trials.js';
import type { Workspace } from './workspace.js';

/** The changes that clear the advisories of these packages from the projects, and why some are left. */
export async function planFixes(
  crawler: Resolver,
  workspace: Workspace,
  packages: CheckedPackage[],
  rules: CheckRules,
  fetch: boolean,
): Promise<FixPlan> {
  const reported = workspace.projects.size === 0 ? [] : reportedIn(workspace, packages);
  if (reported.length === 0) return { fixes: [], unfixed: [] };
  return withCopy(crawler, fetch, (copy) =>
    plan(new Trials(copy, new Releases(crawler.db, rules), workspace), workspace, reported),
  );
}

async function plan(trials: Trials, workspace: Workspace, found: Reported[]): Promise<FixPlan> {
  const base = await trials.run(NO_CHANGES);
  const reported = [...found, ...behindLocks(workspace, found, base)];
  const keys = new Set(reported.map((each) => findingKey(each.project, each)));
  const depthOf = ({ project }: Row): number => reachedFrom([project], base.projects).length;
  // A fix in a referenced project also serves those above it.
  const rows = [...base.rows.values()]
    .filter(({ errors }) => errors.length === 0)
    .sort((a, b) => depthOf(a) - depthOf(b));
  const reasons = new Map<string, string>();

  /** Safe versions are for all of a package's advisories at once, and the others for one at a time. */
  const clear = async (start: Trial, takesUnsafe: boolean): Promise<Trial> => {
    let trial = start;
    for (const row of rows) {
      const wanted = [...row.exposures.values()].filter((each) => keys.has(findingKey(row.project, each)));
      // Raising a vulnerable reference often clears what is below it too.
      const isDirect = ({ id }: Exposure): number => Number(row.packages.get(foldId(id))?.direct);
      wanted.sort((a, b) => isDirect(b) - isDirect(a));
      for (const group of groupBy(wanted, ({ id, key }) => (takesUnsafe ? key : id)).values()) {
        const now = mustGet(trial.rows, row.key);
        const [first, ...rest] = group.flatMap(({ key }) => now.exposures.get(key) ?? []);
        if (!first) continue;
        const goal: Goal = { row: now, exposures: [first, ...rest], takesUnsafe, settled: start.changes };
        const found = await searchFix(trials, trial, goal);
        if (typeof found === 'string') reasons.set(first.key, found);
        else trial = found;
      }
    }
    return withoutNeedless(trials, base, trial, start.changes);
  };
  const safe = await clear(base, false);
  const all = await clear(safe, true);

  const fixes: Fix[] = [];
  for (const entry of all.changes) {
    // The safe fixes must stand without the others.
    const among = safe.changes.get(entry[0]) === entry[1] && isKept(safe, all) ? safe : all;
    fixes.push(toFix(await accountFor(trials, { base, all: among, last: all }, entry), [...all.changes.keys()]));
  }
  return { fixes, unfixed: unfixedOf(reported, base, all, reasons) };
}

function isKept(earlier: Trial, later: Trial): boolean {
  return [...earlier.changes].every(([key, change]) => later.changes.get(key) === change);
}
