import { isGhsa } from '../../licenses/advisories/locator.js';
import { licenseName } from '../../packages/license-name.js';
import { formatNumber } from '../../support/numbers.js';
import { printable, shorten } from '../../support/printable.js';
import type { Finding } from '../check/findings.js';
import type { CheckedPackage, CheckReport } from '../check/report.js';
import type { Checked, Written } from './format.js';
import { nameOf, rankedFindings, type PackageFinding } from './ranked-findings.js';
import { describeOutcome, describeTally, failureOf, GENERAL_REASONS, generalReasons } from './verdict.js';
import { describePath } from './wording.js';

/** GitHub takes a comment of 65,536 characters. The rest is for what a job puts around the report. */
const MAX_BYTES = 60_000;
/** For a section's heading, and its note of what was left out. */
const FRAME_BYTES = 400;
/** What each section may take at least, however long those above it are. */
const SHARE_BYTES = 5000;
/** More than could fit. */
const MAX_ROWS = 3000;
const MAX_TEXT_LENGTH = 300;

/** Lets a job find its earlier comment, and replace it. */
const MARKER = '<!-- nuget-crawler check -->';

interface Section {
  title: string;
  columns: string[];
  rows: string[];
  /** Of which `rows` may be only the first. */
  total: number;
  isFolded?: boolean;
}

/** A pull request comment. */
export function writeMarkdown({ report }: Checked): Written {
  const { asOf, leftOut } = report;
  const facts = [
    describeTally(report),
    asOf ? `As of ${asOf.toISOString()}.` : '',
    leftOut > 0 ? `--no-dev left out ${formatNumber(leftOut)}.` : '',
    ...generalReasons(report).map((reason) => GENERAL_REASONS[reason]),
  ];
  const parts = [`${MARKER}\n## NuGet check ${describeOutcome(report)}\n\n${facts.filter(Boolean).join(' ')}\n`];
  const sections = sectionsOf(report).filter(({ total }) => total > 0);
  for (const [n, each] of sections.entries()) {
    const later = sections.slice(n + 1).map(({ rows }) => FRAME_BYTES + Math.min(SHARE_BYTES, bytesOf(rows)));
    parts.push(render(each, MAX_BYTES - bytesOf(parts) - later.reduce((sum, bytes) => sum + bytes, FRAME_BYTES)));
  }
  return { parts, remarks: failureOf(report) };
}

function sectionsOf(report: CheckReport): Section[] {
  const { fixes, unfixed, unchecked, warnings, packages } = report;
  const findings = (title: string, isFailing: boolean): Section => {
    const { top, total } = rankedFindings(report, MAX_ROWS, isFailing);
    const columns = ['Package', 'Finding', 'Details', 'Safe version', 'Comes from'];
    return { ...section(title, columns, top, findingRow), total };
  };
  return [
    findings('Findings that fail', true),
    section('Fixes', ['Change', 'Clears'], fixes, ({ instruction, clears }) => [
      code(instruction),
      clears.map(advisoryCell).join(', '),
    ]),
    section('No fix found', ['Package', 'Advisory', 'Why'], unfixed, ({ id, version, advisory, reason }) => [
      code(`${id} ${version}`),
      advisoryCell(advisory),
      code(reason),
    ]),
    section('Not checked', ['Entry', 'File', 'Why'], unchecked, ({ entry, file, reason }) =>
      [entry, file, reason].map(code),
    ),
    section('Warnings', ['Warning'], warnings, (warning) => [code(warning)]),
    { ...findings('Other findings', false), isFolded: true },
    { ...section('Packages', ['Package', 'License', 'Use'], packages, packageRow), isFolded: true },
  ];
}

function section<Item>(title: string, columns: string[], items: Item[], cellsOf: (item: Item) => string[]): Section {
  return { title, columns, rows: items.slice(0, MAX_ROWS).map((item) => row(cellsOf(item))), total: items.length };
}

function render({ title, columns, rows, total, isFolded }: Section, room: number): string {
  let bytes = 0;
  const shown = rows.filter((each) => (bytes += Buffer.byteLength(each)) <= room);
  const more = total - shown.length;
  const note = more > 0 ? `\nAnd ${formatNumber(more)} more, which \`--format json\` lists.\n` : '';
  const body = [row(columns), row(columns.map(() => '---')), ...shown, note].join('');
  const heading = `${title} (${formatNumber(total)})`;
  return isFolded ? `\n<details><summary>${heading}</summary>\n\n${body}\n</details>\n` : `\n### ${heading}\n\n${body}`;
}

function findingRow({ checked, finding }: PackageFinding): string[] {
  const { direct, paths, files, safeVersion } = checked;
  const hasWayOut = ['vulnerable', 'deprecated', 'unlisted', 'deleted'].includes(finding.kind);
  const [path = []] = paths;
  const inFiles = code(files[0]) + (files.length > 1 ? ` and ${formatNumber(files.length - 1)} more` : '');
  return [
    code(nameOf(checked)),
    finding.kind,
    detailsOf(finding),
    hasWayOut ? code(safeVersion) : '',
    !direct && path.length > 1 ? `${code(describePath(path))} in ${inFiles}` : inFiles,
  ];
}

function detailsOf(finding: Finding): string {
  const { excepted, expired, message } = finding;
  const isLinked = finding.kind === 'vulnerable' && isGhsa(finding.advisory) && !finding.unrated && !expired;
  const details = isLinked ? `${finding.severity}, ${advisoryCell(finding.advisory)}` : code(message);
  const fix = finding.kind === 'vulnerable' && finding.fixedVersion ? `, fixed in ${code(finding.fixedVersion)}` : '';
  if (!excepted) return details + fix;
  return `${details}${fix}, excepted${excepted.until ? ` until ${code(excepted.until)}` : ''}: ${code(excepted.reason)}`;
}

function packageRow(checked: CheckedPackage): string[] {
  const { license, direct, development } = checked;
  const use = [
    direct && 'direct',
    direct === false && 'transitive',
    development && 'development',
    checked.private && 'private',
  ];
  return [code(nameOf(checked)), code(license && licenseName(license)), use.filter(Boolean).join(', ')];
}

/** The only link there is. It is made from the id, and never from a package's own URL. */
function advisoryCell(advisory: string | null): string {
  return isGhsa(advisory) ? `[${advisory}](https://github.com/advisories/${advisory})` : code(advisory);
}

/**
 * GitHub makes no link, mention, emoji or HTML inside a code span. The two characters that could end the span or its
 * cell are replaced by look-alikes, since parsers disagree on escaping them.
 */
function code(text: string | null | undefined): string {
  const plain = printable(shorten(text?.trim() ?? '', MAX_TEXT_LENGTH))
    .replaceAll('`', "'")
    .replaceAll('|', '¦');
  return plain && `\`${plain}\``;
}

function row(cells: string[]): string {
  return `| ${cells.join(' | ')} |\n`;
}

function bytesOf(texts: string[]): number {
  return texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0);
}
