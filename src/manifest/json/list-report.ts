import { z } from 'zod';
import { InputError } from '../../errors.js';
import { LIST_COMMAND } from '../advice.js';
import { isPackage, skip, type Entry } from '../entry.js';
import { parsePackageRef } from '../package-ref.js';
import { LineError, quote } from '../problem.js';
import { atNode, checked, child, elements, lineOf, optionalText, requiredText, type JsonNode } from './document.js';

const problemSchema = z.object({ project: optionalText, level: optionalText, text: optionalText });
const projectSchema = z.object({ path: optionalText });
const packageSchema = z.object({ id: requiredText, resolvedVersion: requiredText });

/** The output of `dotnet list package --format json`. */
export function readListReport(root: JsonNode): Entry[] {
  const entries = elements(root, 'projects').flatMap(readProject);
  const isEmpty = !entries.some(isPackage);
  const warnings = elements(root, 'problems').map((problem) => readProblem(problem, isEmpty));
  const parameters = checked(child(root, 'parameters'), optionalText) ?? '';
  return [...entries, ...warnings, ...omissions(parameters, isEmpty)];
}

function readProject(project: JsonNode): Entry[] {
  const { path } = checked(project, projectSchema);
  const packages = elements(project, 'frameworks').flatMap((framework) => [
    ...elements(framework, 'topLevelPackages'),
    ...elements(framework, 'transitivePackages'),
  ]);
  if (packages.length === 0) return [skip(path ?? 'a project', 'the report lists no packages for this project')];
  return packages.map((node) => {
    const { id, resolvedVersion } = checked(node, packageSchema);
    return atNode(node, () => parsePackageRef(id, resolvedVersion));
  });
}

function readProblem(node: JsonNode, reportIsEmpty: boolean): Entry {
  const { project, level, text } = checked(node, problemSchema);
  if (level?.trim().toLowerCase() === 'warning' && !reportIsEmpty) {
    return skip(project ?? 'the report', `dotnet warned: ${text ?? ''}`);
  }
  throw new LineError(
    lineOf(node),
    `the report is incomplete, because dotnet met a problem${project ? ` in ${quote(project)}` : ''}: ` +
      `${quote(text ?? '')}. Mend that, run \`dotnet restore\` and make the report again.`,
  );
}

/** What the command's own options left out of the report. */
function omissions(parameters: string, reportIsEmpty: boolean): Entry[] {
  const filter = /--(?:outdated|deprecated|vulnerable)\b/.exec(parameters)?.[0];
  if (filter && reportIsEmpty) {
    throw new InputError(`the report was made with ${filter}, which left every package out. Use ${LIST_COMMAND}.`);
  }
  const omitted = filter ? [skip('other packages', `the report was made with ${filter}`)] : [];
  if (parameters.includes('--include-transitive')) return omitted;
  return [...omitted, skip('transitive packages', 'the report was made without --include-transitive')];
}
