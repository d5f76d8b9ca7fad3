import { isObject } from '../../../nuget/json-fields.js';
import { unknownFormatError, unresolvedFileError } from '../advice.js';
import type { ParsedFile } from '../entry.js';
import { readAssetsFile } from './assets-file.js';
import { readCycloneDxJson } from './cyclonedx.js';
import { child, parseJson, type JsonNode } from './document.js';
import { readListReport } from './list-report.js';
import { isAliasedLockFile, readAliasedLockFile, readLockFile } from './lock-file.js';
import { readSpdx2 } from './spdx2.js';
import { readSpdx3 } from './spdx3.js';

/** GitHub's API puts an SBOM under the first key, and an in-toto attestation under the second. */
const ENVELOPE_KEYS = ['sbom', 'predicate'];

export function readJson(text: string, lines = false): ParsedFile {
  const root = unwrap(parseJson(text, lines));
  const fields = isObject(root.value) ? root.value : {};
  const has = (...keys: string[]): boolean => keys.some((key) => key in fields);

  if (isAliasedLockFile(fields))
    return { format: 'packages.lock.json', ...readAliasedLockFile(root), isFromRestore: true };
  if (has('bomFormat') || (has('specVersion') && has('components'))) {
    return { format: 'CycloneDX', ...readCycloneDxJson(root) };
  }
  if (has('spdxVersion', 'SPDXID')) return { format: 'SPDX', ...readSpdx2(root) };
  if (has('@graph') && /spdx/i.test(JSON.stringify(fields['@context'] ?? ''))) {
    return { format: 'SPDX', ...readSpdx3(root) };
  }
  if (has('libraries') && has('targets'))
    return {
      format: has('runtimeTarget') ? 'deps.json' : 'project.assets.json',
      ...readAssetsFile(root),
      isFromRestore: true,
    };
  if (has('problems') || Array.isArray(fields.projects)) {
    return { format: 'dotnet list package', entries: readListReport(root) };
  }
  if (has('name', 'lockfileVersion') && has('dependencies', 'packages')) {
    throw unknownFormatError("another package manager's file");
  }
  if (has('frameworks', 'projects', 'solution')) throw unresolvedFileError('a description of a project or solution');
  if (isObject(fields.dependencies))
    return { format: 'packages.lock.json', ...readLockFile(root), isFromRestore: true };
  throw unknownFormatError('JSON of an unknown kind');
}

function unwrap(root: JsonNode): JsonNode {
  return ENVELOPE_KEYS.map((key) => child(root, key)).find(({ value }) => isObject(value)) ?? root;
}
