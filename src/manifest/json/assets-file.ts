import { z } from 'zod';
import { InputError } from '../../errors.js';
import { PROJECT_REFERENCE, skip, type Entry } from '../entry.js';
import { parsePackageRef } from '../package-ref.js';
import { LineError, quote } from '../problem.js';
import {
  atNode,
  checked,
  child,
  elements,
  lineOf,
  optionalText,
  properties,
  requiredText,
  type JsonNode,
} from './document.js';

const librarySchema = z.object({ type: requiredText });
const logSchema = z.object({ code: optionalText, level: optionalText, message: optionalText });
const downloadSchema = z.object({ name: z.string() });

/** NuGet's audit warnings. A project may raise them to errors, but its packages were still resolved. */
const AUDIT_CODE = /^NU190\d$/;

/** The last three occur in .deps.json, which has the same layout. */
const NOT_PACKAGES = new Map([
  ['project', PROJECT_REFERENCE],
  ['externalproject', PROJECT_REFERENCE],
  ['reference', 'an assembly reference, not a package'],
  ['referenceassembly', 'an assembly reference, not a package'],
  ['runtimepack', 'a part of the .NET runtime, not a dependency'],
]);

export function readAssetsFile(root: JsonNode): Entry[] {
  elements(root, 'logs').forEach(refuseFailedRestore);
  const libraries = properties(child(root, 'libraries'));
  return [...libraries.map(([key, node]) => atNode(node, () => readLibrary(key, node))), ...downloads(root)];
}

/** A failed restore still writes the file, without the packages it could not find. */
function refuseFailedRestore(log: JsonNode): void {
  const { code, level, message } = checked(log, logSchema);
  if (level?.trim().toLowerCase() !== 'error' || AUDIT_CODE.test(code ?? '')) return;
  throw new LineError(
    lineOf(log),
    `the restore that wrote this file failed with ${quote([code, message].filter(Boolean).join(': '))}, ` +
      'so packages may be missing from it. Mend that and run `dotnet restore` again.',
  );
}

function readLibrary(key: string, node: JsonNode): Entry {
  const type = checked(node, librarySchema).type.toLowerCase();
  const reason = NOT_PACKAGES.get(type);
  if (reason) return skip(key, reason);
  const fix = 'Run `dotnet restore` again.';
  if (type !== 'package') throw new InputError(`${quote(key)} has the unknown type ${quote(type)}. ${fix}`);
  const [, id, version] = /^([^/]+)\/(.+)$/.exec(key) ?? [];
  if (!id) throw new InputError(`${quote(key)} is not of the form ID/VERSION. ${fix}`);
  return parsePackageRef(id, version);
}

/** Targeting packs and other PackageDownload items, which the lock file and the list report leave out too. */
function downloads(root: JsonNode): Entry[] {
  const frameworks = child(child(root, 'project'), 'frameworks');
  return (frameworks.value ? properties(frameworks) : [])
    .flatMap(([, framework]) => elements(framework, 'downloadDependencies'))
    .map((node) => skip(checked(node, downloadSchema).name, 'downloaded for the build, not a dependency'));
}
