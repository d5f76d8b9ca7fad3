import type { JSX } from 'preact';
import { preferredVersion } from '../../nuget/choose-version.js';
import { parseRange } from '../../nuget/range.js';
import type { VersionDetails } from '../data/answers.js';
import { PackageLink } from '../parts/links.js';
import { Section } from '../parts/section.js';
import { Table, type Column } from '../parts/table.js';

/** A group without dependencies is a row without an id. */
type Row = { framework: string | null; id?: string; range?: string };

const COLUMNS: Column<Row>[] = [
  [
    'Package',
    ({ id, range }) =>
      id === undefined ? <span class="quiet">None</span> : <PackageLink id={id} version={lowestOf(range)} />,
  ],
  ['Range', ({ range }) => range],
  ['Framework', ({ framework }) => framework ?? 'any'],
];

export function Dependencies({ details }: { details: VersionDetails }): JSX.Element {
  const rows: Row[] = [...details.dependencies, ...details.emptyGroups.map((framework) => ({ framework }))];
  return (
    <Section id="dependencies" title="Dependencies">
      {rows.length > 0 ? (
        <Table columns={COLUMNS} rows={rows} />
      ) : (
        <p class="quiet">{details.deleted ? 'Not known for a deleted version.' : 'None.'}</p>
      )}
    </Section>
  );
}

/** NuGet restores the lowest version of a range, whose license and advisories may not be the latest's. */
function lowestOf(range = ''): string | null {
  const parsed = parseRange(range);
  return (parsed && preferredVersion(parsed)?.normalized) ?? null;
}
