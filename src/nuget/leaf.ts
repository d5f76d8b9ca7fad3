import { memoize } from '../support/memoize.js';
import { shortFrameworkName } from './framework.js';
import { readIdentity, type Identity } from './identity.js';
import { flagOf, isObject, listOf, MalformedDocument, requireFields } from './json-fields.js';
import { stampIn, textOf, textsOf, type Fields } from './json-fields.js';
import { ANY_VERSION, formatRange, parseRange } from './range.js';
import type { Stamp } from './stamp.js';

export type LeafKind = 'details' | 'delete';

export interface DependencyGroup {
  /** Null stands for every framework. */
  framework: string | null;
  dependencies: [id: string, range: string][];
}

export interface Deprecation {
  reasons: string[];
  message: string | null;
  alternatePackage: { id: string; range: string } | null;
}

export const SEVERITIES = ['low', 'moderate', 'high', 'critical'] as const;

export interface Vulnerability {
  advisoryUrl: string | null;
  severity: (typeof SEVERITIES)[number];
  /** The leaf gives no severity that is known. The catalog's rule is to show that as low. */
  unrated?: true;
}

/** The leaf's fields that are kept as plain text, under the same names. */
export const TEXT_FIELDS = [
  'title',
  'summary',
  'description',
  'releaseNotes',
  'copyright',
  'language',
  'projectUrl',
  'iconUrl',
  'iconFile',
  'readmeFile',
  'minClientVersion',
  'verbatimVersion',
  'packageHash',
  'packageHashAlgorithm',
  'licenseExpression',
  'licenseFile',
  'licenseUrl',
] as const;

export interface PackageDetails extends Record<(typeof TEXT_FIELDS)[number], string | null> {
  listed: boolean;
  /** The first upload, where known. */
  published: Stamp | null;
  lastEdited: Stamp | null;
  authors: string | null;
  tags: string[];
  packageSize: number | null;
  packageTypes: { name: string; version: string | null }[];
  requireLicenseAcceptance: boolean;
  developmentDependency: boolean;
  repository: Record<'type' | 'url' | 'branch' | 'commit', string | null> | null;
  dependencyGroups: DependencyGroup[];
  deprecation: Deprecation | null;
  vulnerabilities: Vulnerability[];
}

export interface Leaf extends Identity {
  stamp: Stamp | null;
  /** Null for a delete. */
  details: PackageDetails | null;
}

export function parseLeaf(document: unknown): Leaf {
  const leaf = requireFields(document, 'the leaf');
  const details = readLeafKind(leaf['@type']) === 'details' ? readDetails(leaf) : null;
  const { id, lowerId, version, versionKey, prerelease } = readIdentity(leaf.id, leaf.version);
  return { id, lowerId, version, versionKey, prerelease, stamp: stampIn(leaf['catalog:commitTimeStamp']), details };
}

export function readLeafKind(typeField: unknown): LeafKind {
  const types = listOf(typeField);
  if (types.includes('PackageDetails') || types.includes('nuget:PackageDetails')) return 'details';
  if (types.includes('PackageDelete') || types.includes('nuget:PackageDelete')) return 'delete';
  throw new MalformedDocument('the @type is neither PackageDetails nor PackageDelete');
}

function readDetails(leaf: Fields): PackageDetails {
  const published = stampIn(leaf.published);
  const size = Number(textOf(leaf.packageSize) ?? NaN);
  // One literal, because V8 makes a slow dictionary of an object that gets this many fields in a loop.
  return {
    title: textOf(leaf.title),
    summary: textOf(leaf.summary),
    description: textOf(leaf.description),
    releaseNotes: textOf(leaf.releaseNotes),
    copyright: textOf(leaf.copyright),
    language: textOf(leaf.language),
    projectUrl: textOf(leaf.projectUrl),
    iconUrl: textOf(leaf.iconUrl),
    iconFile: textOf(leaf.iconFile),
    readmeFile: textOf(leaf.readmeFile),
    minClientVersion: textOf(leaf.minClientVersion),
    verbatimVersion: textOf(leaf.verbatimVersion),
    packageHash: textOf(leaf.packageHash),
    packageHashAlgorithm: textOf(leaf.packageHashAlgorithm),
    licenseExpression: textOf(leaf.licenseExpression),
    licenseFile: textOf(leaf.licenseFile),
    licenseUrl: textOf(leaf.licenseUrl),
    // Early leaves have no flag, and mark an unlisted version by the year 1900.
    listed: flagOf(leaf.listed) ?? !published?.startsWith('1900'),
    published: realTime(stampIn(leaf.created)) ?? realTime(published),
    lastEdited: realTime(stampIn(leaf.lastEdited)),
    authors: textsOf(leaf.authors).join(', ') || null,
    tags: textsOf(leaf.tags),
    packageSize: Number.isSafeInteger(size) && size >= 0 ? size : null,
    packageTypes: listOf(leaf.packageTypes).flatMap(readPackageType),
    requireLicenseAcceptance: flagOf(leaf.requireLicenseAcceptance ?? leaf.requireLicenseAgreement) ?? false,
    developmentDependency: flagOf(leaf.developmentDependency) ?? false,
    repository: readRepository(leaf.repository),
    dependencyGroups: readDependencyGroups(leaf),
    deprecation: readDeprecation(objectsIn(leaf, 'deprecation')[0]),
    vulnerabilities: objectsIn(leaf, 'vulnerabilities').map(readVulnerability),
  };
}

/** Dropping an entry that cannot be read would hide a dependency or an advisory, so it fails the leaf. */
function objectsIn(parent: Fields, field: string): Fields[] {
  const entries = listOf(parent[field]);
  if (entries.every(isObject)) return entries;
  throw new MalformedDocument(`an entry of ${field} is not a JSON object`);
}

/** The years 1 and 1900 stand for "never". */
function realTime(stamp: Stamp | null): Stamp | null {
  return stamp !== null && stamp >= '1901' ? stamp : null;
}

function readPackageType(entry: unknown): PackageDetails['packageTypes'] {
  const fields = isObject(entry) ? entry : { name: entry };
  const name = textOf(fields.name);
  return name === null ? [] : [{ name, version: textOf(fields.version) }];
}

function readRepository(value: unknown): PackageDetails['repository'] {
  if (!value) return null;
  const fields = listOf(value).find(isObject) ?? { url: value };
  const [type = null, url = null, branch = null, commit = null] = [
    fields.type,
    fields.url,
    fields.branch,
    fields.commit,
  ].map(textOf);
  return (type ?? url ?? branch ?? commit) ? { type, url, branch, commit } : null;
}

function readDependencyGroups(leaf: Fields): DependencyGroup[] {
  const groups: DependencyGroup[] = [];
  for (const group of objectsIn(leaf, 'dependencyGroups')) {
    const dependencies: DependencyGroup['dependencies'] = [];
    for (const dependency of objectsIn(group, 'dependencies')) {
      const id = textOf(dependency.id);
      if (id !== null) dependencies.push([id, normalizedRange(textOf(dependency.range) ?? ANY_VERSION)]);
    }
    const frameworks = textsOf(group.targetFramework);
    if (frameworks.length === 0) groups.push({ framework: null, dependencies });
    for (const framework of frameworks) groups.push({ framework: frameworkName(framework), dependencies });
  }
  return groups;
}

function readDeprecation(fields: Fields | undefined): Deprecation | null {
  if (!fields) return null;
  const given = textsOf(fields.reasons).map((reason) => reason.toLowerCase());
  const reasons = ['Legacy', 'CriticalBugs', 'Other'].filter((reason) => given.includes(reason.toLowerCase()));
  const alternate = objectsIn(fields, 'alternatePackage')[0];
  const id = textOf(alternate?.id);
  return {
    reasons: reasons.length > 0 ? reasons : ['Other'],
    message: textOf(fields.message),
    alternatePackage: id === null ? null : { id, range: textOf(alternate?.range) ?? '*' },
  };
}

function readVulnerability(fields: Fields): Vulnerability {
  const advisoryUrl = textOf(fields.advisoryUrl);
  const severity = SEVERITIES[Number(textOf(fields.severity) ?? NaN)];
  return severity ? { advisoryUrl, severity } : { advisoryUrl, severity: 'low', unrated: true };
}

const frameworkName = memoize(shortFrameworkName);

/** Junk such as `$version$` means any version, as it does to the catalog's writer and the NuGet client. */
const normalizedRange = memoize((text) => {
  const range = parseRange(text);
  return range ? formatRange(range) : ANY_VERSION;
});
