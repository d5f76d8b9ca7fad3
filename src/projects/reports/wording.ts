import { counted } from '../../support/numbers.js';
import type { FindingKind } from '../check/findings.js';
import type { CheckedPackage, CheckReport } from '../check/report.js';
import type { FileNote } from '../check/wanted.js';
import { onlySkipped } from '../readers/notes.js';

const MAX_PROJECTS_NAMED = 10;

/** What each project's packages were taken from, and what the files held that was not checked. */
export function* describeUnchecked(report: CheckReport): Generator<string> {
  yield* describeInputs(report);
  yield* report.unchecked.map(uncheckedLine);
}

export function uncheckedLine(note: FileNote): string {
  return `Unchecked: ${describeNote(note)}`;
}

/** The same without the unchecked entries, which are findings. */
export function* describeInputs(report: CheckReport): Generator<string> {
  const { files, failedOn, leftOut } = report;
  yield* describeProjects(files.filter(({ project }) => project));
  for (const note of onlySkipped(report)) yield `Skipped ${describeNote(note)}`;
  for (const { file, packages, project } of files) {
    if (packages === 0 && project === undefined) yield `${file} lists no NuGet packages.`;
  }
  if (leftOut > 0) yield `--no-dev left out ${counted(leftOut, 'package')}.`;
  if (failedOn.includes('empty')) yield 'If that is right, give --allow-empty.';
}

function describeProjects(files: CheckReport['files']): string[] {
  if (files.length <= MAX_PROJECTS_NAMED) {
    return files.map(({ file, project }) =>
      file === project
        ? `${project} has no lock file, so it was resolved from its references.`
        : `Read ${file} for ${project}.`,
    );
  }
  const locked = files.filter(({ file, project }) => file !== project).length;
  return [
    `Of ${counted(files.length, 'project')}, ${locked} were read from a lock file, and ${files.length - locked} resolved from their references.`,
  ];
}

export function describeNote({ file, entry, reason }: FileNote): string {
  return `${entry} in ${file}: ${reason}`;
}

export function describePath(path: readonly string[]): string {
  return path.join(' > ');
}

export function kindsOf({ findings }: CheckedPackage): FindingKind[] {
  return [...new Set(findings.map(({ kind }) => kind))];
}
