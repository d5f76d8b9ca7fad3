import { randomUUID } from 'node:crypto';
import { Enums, Models, Serialize, SPDX, Spec } from '@cyclonedx/cyclonedx-library';
import { isGhsa } from '../../licenses/advisories/locator.js';
import { groupBy } from '../../support/collections.js';
import { jsonLineInParts } from '../../support/json-parts.js';
import { PRODUCT_VERSION } from '../../support/product.js';
import type { Severity } from '../check/findings.js';
import type { CheckedPackage, CheckReport } from '../check/report.js';
import type { FileNote } from '../check/wanted.js';
import type { Checked, Written } from './format.js';
import { readInventory, type Item } from './inventory.js';
import { nameOf } from './ranked-findings.js';
import { purlOfChecked, sbomRemarks, structureOf, type Structure } from './sbom.js';
import { describeOutcome, gapsOf } from './verdict.js';
import { webUrl } from './web-url.js';
import { describeNote } from './wording.js';

const { Application, Library } = Enums.ComponentType;
const Rated = Enums.Vulnerability.Severity;
const RATINGS: Record<Severity, Enums.Vulnerability.Severity> = {
  low: Rated.Low,
  moderate: Rated.Medium,
  high: Rated.High,
  critical: Rated.Critical,
};
const ALGORITHMS = { SHA256: Enums.HashAlgorithm['SHA-256'], SHA512: Enums.HashAlgorithm['SHA-512'] };
const SUBJECT = 'subject';

/** CycloneDX 1.6, in JSON. */
export async function writeCycloneDx(checked: Checked): Promise<Written> {
  const { report } = checked;
  const items = await readInventory(checked, () => false);
  const structure = structureOf(checked);
  const gaps = gapsOf(report);
  const bom = new Models.Bom({
    serialNumber: `urn:uuid:${randomUUID()}`,
    metadata: metadataOf(report, structure),
    components: new Models.ComponentRepository([...items.map(packageComponent), ...gaps.map(gapComponent)]),
    vulnerabilities: new Models.Vulnerability.VulnerabilityRepository(vulnerabilitiesOf(items)),
  });
  const document = {
    ...new Serialize.JSON.Normalize.Factory(Spec.Spec1dot6).makeForBom().normalize(bom, {}),
    // The library lists every component here, which would claim that those of a plain list have no dependencies.
    dependencies: dependenciesOf(structure),
    compositions: gaps.length > 0 ? [{ aggregate: 'incomplete', assemblies: [SUBJECT] }] : undefined,
  };
  return { parts: jsonLineInParts(document), remarks: sbomRemarks(report, structure) };
}

function metadataOf(report: CheckReport, { name, parts }: Structure): Models.Metadata {
  const subject = new Models.Component(Application, name, { bomRef: SUBJECT });
  for (const [n, part] of parts.length > 1 ? parts.entries() : [])
    subject.components.add(new Models.Component(Application, part.name, { bomRef: partRef(n) }));
  const tool = new Models.Component(Application, 'nuget-crawler', { version: PRODUCT_VERSION });
  return new Models.Metadata({
    timestamp: new Date(),
    tools: new Models.Tools({ components: new Models.ComponentRepository([tool]) }),
    component: subject,
    properties: propertiesOf([
      ['verdict', describeOutcome(report)],
      ['as-of', report.asOf?.toISOString()],
      ...report.warnings.map((warning): Property => ['warning', warning]),
    ]),
  });
}

function packageComponent({ checked, authors, copyright, hash, projectUrl, repositoryUrl }: Item): Models.Component {
  const { id, version, development, findings, license } = checked;
  const purl = purlOfChecked(checked);
  const component = new Models.Component(Library, id, {
    bomRef: purl,
    purl,
    version: version ?? undefined,
    author: authors,
    copyright,
    scope: development ? Enums.ComponentScope.Excluded : Enums.ComponentScope.Required,
    properties: propertiesOf([
      ['license-status', license?.expression ? undefined : license?.status],
      ['license-ref', license?.ref ?? undefined],
      ['license-inferred', license?.inferred ? 'true' : undefined],
      ['private', checked.private ? 'true' : undefined],
      ...findings
        .filter(({ kind }) => kind !== 'vulnerable')
        .map(({ kind, message }): Property => [`finding:${kind}`, message]),
    ]),
  });
  if (hash) component.hashes.set(ALGORITHMS[hash.algorithm], hash.hex);
  const terms = license && licenseOf(license);
  if (terms) component.licenses.add(terms);
  const { Website, VCS } = Enums.ExternalReferenceType;
  for (const [type, url] of [
    [Website, webUrl(projectUrl)],
    [VCS, webUrl(repositoryUrl)],
  ] as const)
    if (url) component.externalReferences.add(new Models.ExternalReference(url, type));
  return component;
}

function licenseOf({
  expression,
  status,
  source,
  declared,
  ref,
}: NonNullable<CheckedPackage['license']>): Models.License | undefined {
  if (expression === null)
    return status === 'custom' ? new Models.NamedLicense(ref ?? 'Custom terms', { url: webUrl(declared) }) : undefined;
  const license = SPDX.isSupportedSpdxId(expression)
    ? new Models.SpdxLicense(expression)
    : new Models.LicenseExpression(expression);
  const { Declared, Concluded } = Enums.LicenseAcknowledgement;
  license.acknowledgement = source === 'expression' ? Declared : Concluded;
  return license;
}

/** With no purl, it is unchecked again when the SBOM is read. */
function gapComponent(note: FileNote, n: number): Models.Component {
  return new Models.Component(Library, note.entry, {
    bomRef: `unchecked-${n + 1}`,
    description: `Not checked: ${describeNote(note)}`,
    properties: propertiesOf([['finding:unchecked', note.reason]]),
  });
}

function dependenciesOf({ parts, dependencies }: Structure): { ref: string; dependsOn: string[] }[] {
  const refsOf = (packages: Set<CheckedPackage>): string[] => [...packages].map(purlOfChecked);
  const ofParts = parts.flatMap(({ references }, n) =>
    references ? { ref: parts.length > 1 ? partRef(n) : SUBJECT, dependsOn: refsOf(references) } : [],
  );
  return [
    ...(parts.length > 1 ? [{ ref: SUBJECT, dependsOn: parts.map((_, n) => partRef(n)) }] : []),
    ...ofParts,
    ...[...dependencies].map(([checked, below]) => ({ ref: purlOfChecked(checked), dependsOn: refsOf(below) })),
  ];
}

/** One for each advisory. An exception gets no analysis, as accepting a risk does not say that nothing is affected. */
function vulnerabilitiesOf(items: Item[]): Models.Vulnerability.Vulnerability[] {
  const { Vulnerability, Rating, Affect, Source, Advisory } = Models.Vulnerability;
  const all = items.flatMap(({ checked }) =>
    checked.findings.flatMap((finding) => (finding.kind === 'vulnerable' ? { checked, finding } : [])),
  );
  return [...groupBy(all, ({ finding }) => finding.advisory ?? finding).values()].map((alike) => {
    const [{ finding: first }] = alike;
    const url = webUrl(first.advisoryUrl);
    const fixes = alike.flatMap(({ checked, finding: { fixedVersion } }) => {
      if (checked.safeVersion) return `Upgrade ${nameOf(checked)} to ${checked.safeVersion}.`;
      return fixedVersion
        ? `${checked.id} ${fixedVersion} is free of it, but is deprecated or has another advisory.`
        : [];
    });
    const vulnerability = new Vulnerability({
      id: isGhsa(first.advisory) ? first.advisory : url,
      source: isGhsa(first.advisory) ? new Source({ name: 'GitHub', url }) : undefined,
      recommendation: fixes.join(' ') || undefined,
      properties: propertiesOf(
        alike.map(({ checked, finding: { excepted } }) => [
          'excepted',
          excepted && `${nameOf(checked)}: ${excepted.reason}`,
        ]),
      ),
    });
    if (url) vulnerability.advisories.add(new Advisory(url));
    for (const severity of new Set(
      alike.map(({ finding }) => (finding.unrated ? Rated.Unknown : RATINGS[finding.severity])),
    ))
      vulnerability.ratings.add(new Rating({ severity }));
    for (const purl of new Set(alike.map(({ checked }) => purlOfChecked(checked))))
      vulnerability.affects.add(new Affect(new Models.BomRef(purl)));
    return vulnerability;
  });
}

type Property = [name: string, value: string | undefined];

function propertiesOf(properties: Property[]): Models.PropertyRepository {
  return new Models.PropertyRepository(
    properties.flatMap(([name, value]) => (value ? new Models.Property(`nuget-crawler:${name}`, value) : [])),
  );
}

function partRef(index: number): string {
  return `checked-file-${index + 1}`;
}
