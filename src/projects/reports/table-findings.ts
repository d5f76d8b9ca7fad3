import { groupBy } from '../../support/collections.js';
import { counted, formatNumber } from '../../support/numbers.js';
import { someOf } from '../../support/some-of.js';
import { longTable, type Cell } from '../../support/table.js';
import { fails, isBelow, type Finding } from '../check/findings.js';
import type { CheckedPackage, CheckReport } from '../check/report.js';
import { nameOf, rankOf } from './ranked-findings.js';
import { remediesOf } from './table-fixes.js';
import { describePath } from './wording.js';

/** Past this many packages with one and the same finding, it is said once, above their names. */
const MAX_ALIKE = 10;
const LINE_WIDTH = 120;

/** The findings that fail the check, or those that do not, the gravest first. */
export function* findingLines(report: CheckReport, failing: boolean): Generator<string> {
  const isShown = (finding: Finding): boolean => fails(finding, report) === failing;
  const shownOf = ({ findings }: CheckedPackage): Finding[] =>
    findings.filter(isShown).sort((a, b) => rankOf(a) - rankOf(b));
  const packages = report.packages.filter(({ findings }) => findings.some(isShown));
  const groups = [...groupBy(packages, (checked) => likenessOf(shownOf(checked), report))];
  const crowds = new Map(groups.filter(([likeness, alike]) => likeness !== null && alike.length > MAX_ALIKE));
  const rank = ({ findings }: CheckedPackage): number => Math.min(...findings.filter(isShown).map(rankOf));
  const singles = packages
    .filter((checked) => !crowds.has(likenessOf(shownOf(checked), report)))
    .sort((a, b) => rank(a) - rank(b));
  const remedies = remediesOf(report);

  yield* longTable(function* (): Generator<Cell[]> {
    for (const checked of singles) {
      const { files, direct, paths } = checked;
      const [name, shown] = [nameOf(checked), shownOf(checked)];
      const place = report.files.length > 1 ? ` (in ${someOf(files, 'other file')})` : '';
      for (const [n, finding] of shown.entries())
        yield [name, finding.kind, describe(finding, report) + (n === 0 ? place : '')];
      if (!direct && paths.length > 0) yield [name, 'via', describePaths(paths)];
      for (const remedy of remedies(checked, shown)) yield [name, 'fix', remedy];
    }
  });
  for (const [likeness, alike] of crowds) {
    yield `${formatNumber(alike.length)} packages are ${likeness}`;
    yield* wrapped(alike);
  }
}

/** Null for a package that always gets rows of its own, since its fix is its own. */
function likenessOf(findings: Finding[], report: CheckReport): string | null {
  if (findings.some(({ kind }) => kind === 'vulnerable')) return null;
  return findings
    .map(
      (finding) =>
        `${finding.kind === 'license' ? 'of a refused license' : finding.kind}: ${describe(finding, report)}`,
    )
    .join('; and ');
}

function describe(finding: Finding, { minSeverity }: CheckReport): string {
  const { message, excepted } = finding;
  if (excepted)
    return `${message}; excepted${excepted.until === null ? '' : ` until ${excepted.until}`}: ${excepted.reason}`;
  return isBelow(finding, minSeverity) ? `${message}; below the threshold of ${minSeverity}` : message;
}

function describePaths([shortest = [], ...others]: CheckedPackage['paths']): string {
  const first = shortest.length > 1 ? describePath(shortest) : 'a referenced project';
  return others.length === 0 ? first : `${first}, and ${counted(others.length, 'other reference')}`;
}

function* wrapped(packages: CheckedPackage[]): Generator<string> {
  let line = ' ';
  for (const [n, checked] of packages.entries()) {
    const name = ` ${nameOf(checked)}${n < packages.length - 1 ? ',' : ''}`;
    if (line !== ' ' && line.length + name.length > LINE_WIDTH) {
      yield line;
      line = ' ';
    }
    line += name;
  }
  yield line;
}
