import type { JSX } from 'preact';
import type { CheckedPackage, CheckReport } from '../../projects/check/report.js';
import type { FileNote } from '../../projects/check/wanted.js';
import { onlySkipped } from '../../projects/readers/notes.js';
import { rankedFindings, type PackageFinding } from '../../projects/reports/ranked-findings.js';
import { counted, formatNumber } from '../../support/numbers.js';
import { AdvisoryLink } from '../advisory/advisory-link.js';
import { Badge } from '../parts/badge.js';
import { Chain } from '../parts/chain.js';
import { LongTable } from '../parts/long-table.js';
import { Section } from '../parts/section.js';
import { SeverityBadge } from '../parts/severity.js';
import type { Column } from '../parts/table.js';
import { ReleaseLink, VersionLink } from '../parts/version-link.js';

const FINDINGS: Column<PackageFinding>[] = [
  ['Package', ({ checked }) => <ReleaseLink {...checked} />],
  ['Finding', (row) => <Finding {...row} />],
  [
    'Safe version',
    ({ checked: { id, safeVersion }, finding }) =>
      finding.kind !== 'license' && (safeVersion ? <VersionLink id={id} version={safeVersion} /> : 'none known'),
  ],
  ['Comes in', ({ checked }) => <Paths {...checked} />],
];
const NOTES: Column<FileNote>[] = [
  ['Entry', ({ entry }) => entry],
  ['Why', ({ reason }) => reason],
];

export function Findings({ report }: { report: CheckReport }): JSX.Element {
  const list = (id: string, title: string, failing: boolean): JSX.Element | false => {
    const { top, total } = rankedFindings(report, Infinity, failing);
    return (
      total > 0 && (
        <Section id={id} title={`${title} (${formatNumber(total)})`}>
          <LongTable columns={FINDINGS} rows={top} />
        </Section>
      )
    );
  };
  return (
    <>
      {list('failing', 'Findings that fail the check', true)}
      {list('noted', 'Findings that do not fail it', false)}
    </>
  );
}

export function NotChecked({ report: { unchecked, skipped } }: { report: CheckReport }): JSX.Element {
  const others = onlySkipped({ unchecked, skipped });
  return (
    <>
      {unchecked.length > 0 && (
        <Section id="unchecked" title={`Entries that could not be checked (${formatNumber(unchecked.length)})`}>
          <LongTable columns={NOTES} rows={unchecked} />
        </Section>
      )}
      {others.length > 0 && (
        <Section id="skipped" title="Skipped">
          <details>
            <summary>{counted(others.length, 'entry', 'entries')}</summary>
            <LongTable columns={NOTES} rows={others} />
          </details>
        </Section>
      )}
    </>
  );
}

function Finding({ checked, finding, isFailing }: PackageFinding): JSX.Element {
  const { excepted, expired } = finding;
  return (
    <>
      {finding.kind === 'vulnerable' ? (
        <>
          <SeverityBadge {...finding} /> <AdvisoryLink id={finding.advisory} />{' '}
          <span class="quiet">{finding.fixedVersion ? `fixed in ${finding.fixedVersion}` : 'no fixed version'}</span>
        </>
      ) : (
        <>
          <Badge tone={isFailing ? 'bad' : 'warning'}>{finding.kind}</Badge> {finding.message}
        </>
      )}
      {checked.development && <div class="quiet">Only for development</div>}
      {excepted && (
        <div class="quiet">
          Excepted{excepted.until && ` until ${excepted.until}`}: {excepted.reason}
        </div>
      )}
      {expired && (
        <div class="quiet">
          Its exception ended on {expired.until}: {expired.reason}
        </div>
      )}
    </>
  );
}

function Paths({ paths, direct }: CheckedPackage): JSX.Element {
  const [first, ...others] = paths;
  if (!first) return <span class="quiet">{direct === false ? 'indirectly' : 'the file does not say'}</span>;
  return (
    <>
      {first.length > 1 ? <Chain ids={first} /> : 'directly'}
      {others.length > 0 && (
        <details>
          <summary>{counted(others.length, 'more path')}</summary>
          {others.map((ids) => (
            <Chain key={ids[0]} ids={ids} />
          ))}
        </details>
      )}
    </>
  );
}
