import { z } from 'zod';
import { foldId } from '../../../nuget/id.js';
import { isObject } from '../../../nuget/json-fields.js';
import { checkEntryCount } from '../limits.js';
import { withLine } from '../lines.js';
import {
  isPackage,
  PROJECT_REFERENCE,
  resolvedPackage,
  skip,
  unchecked,
  withoutRuntimePackPrefix,
  type Contents,
  type Entry,
} from '../entry.js';
import { quote } from '../../../support/printable.js';
import { readAssetsGraphs } from './assets-graph.js';
import { checked, child, elements, keysOf, optionalText, properties, startLine, type JsonNode } from './document.js';

const librarySchema = z.object({ type: optionalText });
const logSchema = z.object({ code: optionalText, level: optionalText, message: optionalText, libraryId: optionalText });
const downloadSchema = z.object({ name: z.string(), version: optionalText });

/** NuGet's warnings. A project may raise them to errors, but its packages were still resolved. NU1503 leaves a project out. */
const WARNING_CODE = /^NU(?!1503)1[5-9]\d\d$/;

/** Reference assemblies, which hold no code and which the SDK downloads only when it lacks them. */
export const TARGETING_PACK = /\.Ref$/i;

const SUPPRESSIONS = ['project', 'restore', 'restoreAuditProperties', 'suppressedAdvisories'];

const NOT_PACKAGES = new Map([
  ['project', PROJECT_REFERENCE],
  ['externalproject', PROJECT_REFERENCE],
  ['reference', 'an assembly reference, not a package'],
  ['referenceassembly', 'an assembly reference, not a package'],
]);

/** project.assets.json, and an application's .deps.json, which has the same layout. */
export function readAssetsFile(root: JsonNode): Contents {
  const libraries = properties(child(root, 'libraries')).map(
    ([key, node]) => [key, withLine(readLibrary(key, node), startLine(node))] as const,
  );
  const logs = elements(root, 'logs').flatMap(readLog);
  const accountedFor = [...libraries.map(([key]) => key), ...logs.flatMap((log) => (isPackage(log) ? [] : log.entry))];
  return {
    entries: [
      ...libraries.map(([, entry]) => entry),
      ...downloads(root),
      ...logs,
      ...notInLibraries(root, accountedFor),
    ],
    suppressedAdvisories: keysOf(SUPPRESSIONS.reduce(child, root).value),
    buildGraphs: readAssetsGraphs(root.value, new Map(libraries.map(([key, entry]) => [foldId(key), entry]))),
  };
}

/** What a target uses or the project asks for, where the file has no library and no error for it. */
function notInLibraries(root: JsonNode, accountedFor: string[]): Entry[] {
  const known = new Set(accountedFor.flatMap((key) => [key, key.replace(/\/.*/, '')]).map(foldId));
  const frameworks = valuesOf(child(child(root, 'project'), 'frameworks').value);
  const declared = frameworks.map((framework) => isObject(framework) && framework.dependencies);
  const entries: Entry[] = [];
  for (const group of [...valuesOf(child(root, 'targets').value), ...declared].filter(isObject)) {
    for (const key of Object.keys(group)) {
      if (known.has(foldId(key))) continue;
      known.add(foldId(key));
      checkEntryCount(entries.push(unchecked(key, 'it is not among the libraries, so the file is incomplete')));
    }
  }
  return entries;
}

function valuesOf(value: unknown): unknown[] {
  return isObject(value) ? Object.values(value) : [];
}

function readLibrary(key: string, node: JsonNode): Entry {
  const type = checked(node, librarySchema).type?.trim().toLowerCase() ?? '';
  const reason = NOT_PACKAGES.get(type);
  if (reason) return skip(key, reason);
  const [, id = key, version] = /^([^/]+)\/(.+)$/.exec(key) ?? [];
  if (type === 'runtimepack') return resolvedPackage(withoutRuntimePackPrefix(id), version);
  return type === 'package' ? resolvedPackage(id, version) : unchecked(key, `it has the unknown type ${quote(type)}`);
}

/** PackageDownload items. The runtime packs of a self-contained application are named only here. */
function downloads(root: JsonNode): Entry[] {
  const frameworks = child(child(root, 'project'), 'frameworks');
  return (frameworks.value ? properties(frameworks) : [])
    .flatMap(([, framework]) => elements(framework, 'downloadDependencies'))
    .flatMap((node) => {
      const { name, version } = checked(node, downloadSchema);
      if (TARGETING_PACK.test(name)) return skip(name, 'downloaded for the build, not a dependency');
      // Written as [1.0.0, 1.0.0];[2.0.0, 2.0.0].
      return (version ?? '').split(';').map((range) => withLine(resolvedPackage(name, range), startLine(node)));
    });
}

/** A failed restore still writes the file, without the packages it could not find. */
function readLog(node: JsonNode): Entry[] {
  const { code, level, message, libraryId } = checked(node, logSchema);
  if (level?.trim().toLowerCase() !== 'error') return [];
  const complaint = quote([code, message].filter(Boolean).join(': '));
  if (WARNING_CODE.test(code ?? ''))
    return [skip('a warning', `the restore took ${complaint} for an error, but resolved every package`)];
  return [unchecked(libraryId || 'the project', `the restore failed with ${complaint}, so packages may be missing`)];
}
