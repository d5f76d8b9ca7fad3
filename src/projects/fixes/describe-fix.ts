import { packageKey } from '../../nuget/package-ref.js';
import { someOf } from '../../support/some-of.js';
import { shownPath } from '../msbuild/disk.js';
import type { Account } from './account.js';
import type { Addition, Change, Edit, Replacement } from './changes.js';
import type { FileEdit, Fix } from './fix.js';
import type { Row } from './rows.js';

/** `keys` are those of all the plan's changes, in their order. */
export function toFix({ change, needs, cleared, touched, stillIn, caveat }: Account, keys: string[]): Fix {
  const { kind, id, from, to, edits } = change;
  const [first] = edits;
  const unproved = projectsOf(touched.filter(({ errors }) => errors.length > 0));
  const keeping = [...stillIn].map(shownPath);
  const isListed = first.action === 'add' ? first.name === 'package' : first.element.name === 'package';
  const sentences = [
    ...edits.map((edit) => describeEdit(edit, change)),
    ...(isListed
      ? [
          `\`${kind === 'pin' ? 'Install' : 'Update'}-Package ${id} -Version ${to}\` does so, and corrects the project's paths too.`,
        ]
      : []),
    ...(caveat ? [caveat] : []),
    ...(keeping.length > 0 ? [`Not all of it is cleared in ${someOf(keeping, 'other project')}.`] : []),
    ...(unproved.length > 0 ? [`Not proved for ${someOf(unproved, 'other project')}, which cannot be resolved.`] : []),
  ];
  return {
    file: shownPath(first.file),
    line: first.action === 'replace' ? lineOf(first) : null,
    kind,
    id,
    from,
    to,
    clears: [...new Set(cleared.flatMap(({ advisory }) => advisory ?? []))].sort(),
    packages: [...new Map(cleared.map((each) => [packageKey(each), { id: each.id, version: each.version }])).values()],
    projects: projectsOf(touched.filter(({ project, errors }) => errors.length === 0 && !stillIn.has(project.file))),
    stillIn: keeping,
    instruction: sentences.join(' '),
    edits: edits.map(toFileEdit),
    needs: needs.map((key) => keys.indexOf(key)).sort((a, b) => a - b),
    caveat,
    unproved,
  };
}

function projectsOf(rows: Row[]): string[] {
  return [...new Set(rows.map(({ project }) => shownPath(project.file)))];
}

function describeEdit(edit: Edit, { id }: Change): string {
  const file = shownPath(edit.file);
  if (edit.action === 'add') return `Add ${xmlOf(edit)} to ${file}.`;
  const what = edit.property ? `the property ${edit.property}` : id;
  return `Change ${what} from ${edit.from} to ${edit.to} in ${file}, line ${lineOf(edit)}.`;
}

function toFileEdit(edit: Edit): FileEdit {
  const file = shownPath(edit.file);
  if (edit.action === 'add') return { action: 'add', file, xml: xmlOf(edit) };
  const { action, property, from, to } = edit;
  return { action, file, line: lineOf(edit), property, from, to };
}

function lineOf({ element }: Replacement): number {
  return element.place?.line ?? 1;
}

function xmlOf({ name, attributes }: Addition): string {
  const escaped = (text: string): string => text.replace(/[&<>"]/g, (letter) => `&#${letter.charCodeAt(0)};`);
  return `<${name} ${Object.entries(attributes)
    .map(([key, value]) => `${key}="${escaped(value)}"`)
    .join(' ')} />`;
}
