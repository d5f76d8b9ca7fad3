import { packageKey } from '../../nuget/package-ref.js';
import { groupBy } from '../../support/collections.js';
import { someOf } from '../../support/some-of.js';
import type { Finding, FindingKind } from '../check/findings.js';
import type { CheckedPackage, CheckReport } from '../check/report.js';
import { NOT_RESOLVED } from '../fixes/reported.js';

const MENDED_BY_UPDATE = new Set<FindingKind>(['deprecated', 'unlisted', 'deleted']);

/** Numbered by their place in the report. One to a vulnerable or deprecated version is not recommended, and so left out. */
export function* fixLines({ fixes, files }: CheckReport): Generator<string> {
  const recommended = [...fixes.entries()].filter(([, { caveat }]) => caveat === null);
  for (const [index, { instruction, clears, needs }] of recommended) {
    const number = `${index + 1}. `;
    const users = recommended.filter(([, other]) => other.needs.includes(index)).map(([other]) => other);
    const effect =
      clears.length > 0 ? `Clears ${clears.join(', ')}.` : users.length > 0 ? `Needed for ${numbered(users)}.` : '';
    yield number + instruction;
    const notes = [effect, needs.length > 0 ? `Make it together with ${numbered(needs)}.` : ''].join(' ').trim();
    if (notes) yield ' '.repeat(number.length) + notes;
  }
  const changed = new Set(recommended.flatMap(([, { projects, stillIn }]) => [...projects, ...stillIn]));
  if (files.some(({ format, project = '' }) => format === 'packages.lock.json' && changed.has(project)))
    yield 'Then run `dotnet restore --force-evaluate`, which writes the lock files anew.';
}

/** What to do about some findings of a package. */
export function remediesOf({
  fixes,
  unfixed,
}: CheckReport): (checked: CheckedPackage, findings: Finding[]) => string[] {
  const fixesOf = groupBy(
    fixes.flatMap((fix, index) => fix.packages.map((name) => ({ key: packageKey(name), fix, index }))),
    ({ key }) => key,
  );
  const unfixedOf = groupBy(unfixed, packageKey);
  return ({ id, version, safeVersion, files }, findings) => {
    const advisories = findings.flatMap((finding) => (finding.kind === 'vulnerable' ? finding.advisory : []));
    const update = safeVersion && `${safeVersion} is the lowest later version with no advisory and no deprecation.`;
    if (advisories.length === 0)
      return update && findings.some(({ kind }) => MENDED_BY_UPDATE.has(kind)) ? [update] : [];

    const key = packageKey({ id, version });
    const own = (fixesOf.get(key) ?? []).filter(({ fix }) =>
      advisories.some((each) => each === null || fix.clears.includes(each)),
    );
    const left = (unfixedOf.get(key) ?? []).filter(({ advisory }) => advisories.includes(advisory));
    if (own.length + left.length === 0) return [update ?? 'No later version is free of advisories and deprecation.'];
    const safe = own.filter(({ fix }) => fix.caveat === null).map(({ index }) => index);
    const partial = new Set(own.flatMap(({ fix }) => (fix.caveat === null ? [] : fix.clears)));
    const isUnproved = own.length === 0 && left.every(({ reason }) => reason.startsWith(NOT_RESOLVED));
    return [
      ...(safe.length > 0 ? [`See ${numbered(safe)}.`] : []),
      ...(partial.size > 0
        ? [`Only a vulnerable or deprecated version clears ${[...partial].join(', ')}. --json has that change.`]
        : []),
      ...[...groupBy(left, ({ reason }) => reason)].map(([reason, alike]) => {
        const projects = [...new Set(alike.flatMap((each) => each.projects))];
        const where = projects.length < files.length ? ` in ${someOf(projects, 'other project')}` : '';
        return `None for ${[...new Set(alike.map(({ advisory }) => advisory ?? 'its advisory'))].join(', ')}${where}. ${reason}`;
      }),
      ...(isUnproved && update ? [update] : []),
    ];
  };
}

function numbered(indexes: number[]): string {
  return `${indexes.length > 1 ? 'fixes' : 'fix'} ${indexes.map((index) => index + 1).join(', ')}`;
}
