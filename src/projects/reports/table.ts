import { licenseName } from '../../packages/license-name.js';
import { counted, formatNumber } from '../../support/numbers.js';
import { longTable, type Cell } from '../../support/table.js';
import type { CheckedPackage, CheckReport } from '../check/report.js';
import { findingLines } from './table-findings.js';
import { fixLines } from './table-fixes.js';
import { describeTally } from './verdict.js';
import { describeInputs, kindsOf, uncheckedLine } from './wording.js';

/** A longer list would push what fails off the screen. */
const MAX_PACKAGES_LISTED = 50;
const MAX_LICENSES_COUNTED = 12;

/** The report's lines, for people. `fetched` keeps it from advising what has just been done. */
export function* reportAsTable(report: CheckReport, fetched: boolean): Generator<string> {
  yield* section('What fails', findings(report, true));
  yield* section('Fixes', fixLines(report));
  yield* section('What does not fail', findings(report, false));
  yield* section(
    null,
    report.packages.length > MAX_PACKAGES_LISTED ? summary(report) : longTable(() => overviewRows(report)),
  );
  yield* section(null, describeInputs(report));
  yield* [...describeAge(report), verdict(report), ...adviceOnGaps(report, fetched)];
}

function* section(title: string | null, lines: Generator<string>): Generator<string> {
  const first = lines.next();
  if (first.done) return;
  if (title) yield `${title}:`;
  yield first.value;
  yield* lines;
  yield '';
}

function* findings(report: CheckReport, failing: boolean): Generator<string> {
  yield* findingLines(report, failing);
  if (report.failOn.includes('unchecked') !== failing) return;
  yield* report.unchecked.map(uncheckedLine);
}

function* overviewRows({ packages }: CheckReport): Generator<Cell[]> {
  if (packages.length > 0) yield ['PACKAGE', 'VERSION', 'LICENSE', 'NEWER SAFE', 'FINDINGS'];
  for (const checked of packages) {
    yield [
      checked.development ? `${checked.id} (${checked.scope ?? 'development'})` : checked.id,
      checked.requestedVersion === null && checked.found ? `${checked.version} (latest)` : checked.version,
      licenseOf(checked),
      checked.latestSafeVersion,
      kindsOf(checked).join(', '),
    ];
  }
}

function licenseOf(checked: CheckedPackage): string | null {
  return checked.private ? '(private)' : checked.license && licenseName(checked.license);
}

function* summary({ packages }: CheckReport): Generator<string> {
  const counts = new Map<string, number>();
  let outdated = 0;
  for (const checked of packages) {
    const name = licenseOf(checked) ?? '(missing)';
    counts.set(name, (counts.get(name) ?? 0) + 1);
    if (checked.latestSafeVersion !== null) outdated++;
  }
  const rows = [...counts].sort(([, a], [, b]) => b - a);
  const rare = rows.splice(MAX_LICENSES_COUNTED);
  if (rare.length > 0) rows.push([counted(rare.length, 'other'), rare.reduce((sum, [, count]) => sum + count, 0)]);
  yield* longTable(() => [['LICENSE', 'PACKAGES'], ...rows.map(([name, count]) => [name, formatNumber(count)])]);
  yield `${counted(outdated, 'package has', 'packages have')} a newer safe version. --format csv lists every package.`;
}

function describeAge({ asOf, failedOn }: CheckReport): string[] {
  const tooOld = failedOn.includes('age');
  if (asOf === null)
    return tooOld ? ['These packages have never been known to match the source, which --max-age asks for.'] : [];
  return [`As of ${asOf.toISOString()}${tooOld ? ', which is older than --max-age' : ''}.`];
}

function verdict(report: CheckReport): string {
  return `${describeTally(report)} ${report.passed ? 'Passed' : `Failed on ${report.failedOn.join(', ')}`}.`;
}

function adviceOnGaps({ packages }: CheckReport, fetched: boolean): string[] {
  if (packages.some(({ findings }) => findings.some(({ kind }) => kind === 'stale'))) {
    return ['`check --refresh` asks the source for what is stale; `explain ID VERSION` shows its commits.'];
  }
  const isMissing = packages.some((each) => !each.private && each.license === null);
  const isPending = packages.some(({ license }) => license?.status === 'pending');
  if (!isMissing && !isPending) return [];
  if (!fetched) return ['`check --fetch` asks for what is missing or pending; `explain ID` says why it is.'];
  const pendingAdvice =
    "A license stays pending when LICENSE_SOURCES leaves out its source, or GitHub's quota is used up. " +
    '`show ID VERSION --evidence` says what a license waits for.';
  return [
    ...(isMissing ? ['`explain ID` says why a package is still missing.'] : []),
    ...(isPending ? [pendingAdvice] : []),
  ];
}
